/** What a page's script has spent since the probe was last read. */
export interface Spending {
  /** For each display frame, all of its animation callbacks. */
  readonly framesMs: number[];
  /** In the sockets' message handlers, and the microtasks that they queue. */
  readonly messagesMs: number;
}

export interface Probe {
  read(): Spending;
  /** The pictures copied onto the screen in one frame: one for each ghost and power pellet. */
  countSprites(): Promise<number>;
}

declare global {
  interface Window {
    probe: Probe;
  }
}

/**
 * Runs in the page before the app does. Chromium paints in software here, so slowly that the app would
 * lower its effects. With `holdsEffects` it is told that frames come on time, to keep them full.
 */
export function installProbe(holdsEffects: boolean): void {
  let frames = new Map<number, number>();
  let messagesMs = 0;
  let [realMs, toldMs] = [0, 0];
  if (holdsEffects) Object.defineProperty(navigator, 'hardwareConcurrency', { value: 8 });

  const requestFrame = window.requestAnimationFrame.bind(window);
  window.requestAnimationFrame = (callback) =>
    requestFrame((timeMs) => {
      toldMs += holdsEffects ? Math.min(33, timeMs - realMs) : timeMs - realMs;
      realMs = timeMs;
      const startMs = performance.now();
      callback(toldMs);
      frames.set(timeMs, (frames.get(timeMs) ?? 0) + performance.now() - startMs);
    });

  window.WebSocket = class extends WebSocket {
    constructor(url: string | URL) {
      super(url);
      let startMs = 0;
      // Listeners run in the order of their adding, so these two enclose the app's.
      this.addEventListener('message', () => (startMs = performance.now()));
      this.addEventListener('open', () =>
        this.addEventListener('message', () => (messagesMs += performance.now() - startMs)),
      );
    }
  };

  window.probe = {
    read() {
      const spending = { framesMs: [...frames.values()], messagesMs };
      [frames, messagesMs] = [new Map(), 0];
      return spending;
    },
    async countSprites() {
      const context = document.querySelector('canvas')?.getContext('2d');
      if (!context) return 0;
      let count = 0;
      await new Promise(requestFrame);
      Object.assign(context, {
        fillRect() {
          if (context.fillStyle instanceof CanvasPattern) count++;
        },
      });
      await new Promise(requestFrame);
      Reflect.deleteProperty(context, 'fillRect');
      return count;
    },
  };
}
