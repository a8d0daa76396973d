import { whileVisible } from '../lifetimes.ts';

/** Keeps the screen on until `life` aborts. A browser takes the lock away from a hidden page. */
export function keepAwake(life: AbortSignal): void {
  whileVisible(life, (signal) => {
    let isHeld = false;
    const take = async (): Promise<void> => {
      if (isHeld) return;
      isHeld = true;
      try {
        const lock = await navigator.wakeLock.request('screen');
        const release = (): void => void lock.release().catch(() => {});
        if (signal.aborted) release();
        else signal.addEventListener('abort', release);
      } catch {
        // There is none on a page that is not secure, and a low battery refuses it.
        isHeld = false;
      }
    };
    // Safari may grant it only after a touch.
    addEventListener('pointerup', () => void take(), { signal, capture: true });
    void take();
  });
}
