import { Angle, Random } from 'ghostloop';
import { onTwinSticks } from 'ghostloop/client';
import { describe, expect, it, vi } from 'vitest';
import { fakePage } from './fake-page.ts';

const [RIGHT, DOWN, LEFT, UP] = [0, 1024, 2048, 3072];

class FakeElement extends EventTarget {
  style = {};
  clientWidth = 400;
  isField = false;
  closest = () => (this.isField ? this : null);
  append() {}
  after() {}
  remove() {}
  setAttribute() {}
  setPointerCapture() {}
}

function playedPage(setup = {}) {
  const gamepads: unknown[] = [];
  const page = fakePage({
    Element: FakeElement,
    matchMedia: () => ({ matches: false }),
    navigator: { getGamepads: () => gamepads },
  });
  Object.assign(document, { createElement: () => new FakeElement(), hasFocus: () => true });
  const element = new FakeElement();
  const [moves, fires] = [[], []];
  const origin = { x: 200, y: 200 };
  const sticks = onTwinSticks(
    { ...page.stage, element },
    {
      origin: () => origin,
      move: (angle) => moves.push(angle),
      fire: (angle) => fires.push(angle),
      ...setup,
    },
  );
  const point = (type, pointerId, offsetX, offsetY, more = {}) => {
    const fields = { pointerType: 'touch', pointerId, offsetX, offsetY, ...more };
    element.dispatchEvent(Object.assign(new Event(`pointer${type}`), fields));
  };
  const mouse = (type, x, y, buttons) => point(type, 1, x, y, { pointerType: 'mouse', buttons });
  /** `+KeyW` presses and `-KeyW` lets go, each at a human's pace. */
  const keys = (...strokes) => {
    for (const stroke of strokes) {
      page.fire(stroke[0] === '+' ? 'keydown' : 'keyup', { code: stroke.slice(1) });
      vi.advanceTimersByTime(150);
    }
  };
  return { ...page, sticks, moves, fires, origin, gamepads, point, mouse, keys };
}

describe('twin sticks', () => {
  it('move eight ways by keys, where the later of two opposites counts', () => {
    const { keys, moves } = playedPage();
    keys('+KeyD', '+ArrowDown', '-ArrowDown', '+KeyA', '-KeyD', '-KeyA');
    expect(moves).toEqual([RIGHT, 512, RIGHT, LEFT, undefined]);
    expect(vi.getTimerCount()).toBe(0);
  });

  it('fire by keys alone, at a target that is near their way', () => {
    const { keys, fires } = playedPage({ targets: () => [UP + 192, DOWN + 320] });
    keys('+KeyI', '-KeyI', '+KeyK', '-KeyK');
    expect(fires).toEqual([UP + 192, undefined, DOWN, undefined]);
  });

  it('aim by the mouse from wherever the figure is, with no help and no word while it hovers', () => {
    const { mouse, fires, origin, sticks } = playedPage({ targets: () => [64] });
    mouse('move', 200, 300, 0);
    expect([sticks.aim(), fires]).toEqual([DOWN, []]);
    mouse('down', 300, 200, 1);
    origin.x = 350;
    vi.advanceTimersByTime(200);
    mouse('up', 300, 200, 0);
    mouse('move', 300, 200, 1);
    expect(fires).toEqual([RIGHT, LEFT, undefined]);
  });

  it('give each thumb a stick where it lands, and a third none', () => {
    const { point, moves, fires } = playedPage();
    point('down', 7, 300, 500);
    point('down', 8, 250, 100);
    point('down', 9, 20, 20);
    point('move', 9, 90, 20);
    point('move', 7, 304, 504);
    expect([moves, fires]).toEqual([[], []]);
    point('move', 7, 300, 470);
    // The stick is dragged along, so a short way back turns about.
    point('move', 8, 50, 100);
    point('move', 8, 120, 100);
    point('cancel', 8, 120, 100);
    expect([moves, fires]).toEqual([[LEFT, RIGHT, undefined], [UP]]);
  });

  it('tell nothing of a thumb that trembles between two ways', () => {
    const { point, moves } = playedPage();
    point('down', 1, 100, 100);
    for (const down of [11, 14, 11, 15, 12]) {
      point('move', 1, 130, 100 + down);
      vi.advanceTimersByTime(200);
    }
    expect(moves).toEqual([RIGHT]);
  });

  it("tell under 15 changes a second of two frantic thumbs, and end on the thumbs' last ways", () => {
    const { point, moves, fires } = playedPage();
    const random = new Random(3);
    const swing = (angle) => {
      const [across, down] = [40 * Angle.cos(angle), 40 * Angle.sin(angle)];
      point('move', 1, 100 + across, 300 + down);
      point('move', 2, 300 + across, 300 + down);
    };
    point('down', 1, 100, 300);
    point('down', 2, 300, 300);
    for (let tick = 0; tick < 1000; tick++) {
      swing(random.below(Angle.TURN));
      vi.advanceTimersByTime(10);
    }
    swing(LEFT);
    vi.advanceTimersByTime(200);
    expect(moves.length + fires.length).toBeLessThan(150);
    expect(fires.length).toBeGreaterThan(50);
    expect([moves.at(-1), fires.at(-1)]).toEqual([LEFT, LEFT]);
  });

  it('lose no click that the rate holds back', () => {
    const { mouse, fires } = playedPage();
    for (const x of [300, 300, 300, 300, 100]) {
      mouse('down', x, 200, 1);
      mouse('up', x, 200, 0);
    }
    expect(fires).not.toContain(LEFT);
    vi.advanceTimersByTime(300);
    expect(fires.slice(-2)).toEqual([LEFT, undefined]);
  });

  it("follow a gamepad's sticks past their drift, until it is unplugged", () => {
    const { gamepads, fire, moves, fires } = playedPage();
    const gamepad = { axes: [0.3, 0.2, -0.2, 0.3], buttons: [] };
    gamepads.push(gamepad);
    fire('gamepadconnected');
    for (const axes of [
      [0, 1, -0.5, 0],
      [0, 0.35, -0.35, 0],
    ]) {
      gamepad.axes = axes;
      vi.advanceTimersByTime(200);
    }
    expect([moves, fires]).toEqual([[DOWN], [LEFT]]);
    gamepads.pop();
    vi.advanceTimersByTime(10);
    expect([moves.at(-1), fires.at(-1), vi.getTimerCount()]).toEqual([undefined, undefined, 0]);
  });

  it.each(['blur', 'visibilitychange', 'abort'])('let go of everything on %s', (name) => {
    const { keys, point, fire, life, moves, fires } = playedPage();
    keys('+KeyW');
    point('down', 1, 300, 100);
    point('move', 1, 340, 100);
    if (name === 'abort') life.abort();
    else fire(name);
    point('move', 1, 300, 140);
    expect(moves).toEqual([UP, undefined]);
    expect(fires).toEqual([RIGHT, undefined]);
    expect(vi.getTimerCount()).toBe(0);
  });

  it('stop when the player turns to a chat, and take no key from it', () => {
    const { keys, moves } = playedPage();
    const target = Object.assign(new FakeElement(), { isField: true });
    const inChat = (name, fields) => {
      const event = Object.assign(new Event(name), fields);
      dispatchEvent(Object.defineProperty(event, 'target', { value: target }));
    };
    keys('+KeyW');
    inChat('focusin', {});
    inChat('keydown', { code: 'KeyS' });
    expect(moves).toEqual([UP, undefined]);
  });

  it('refuse a number of ways that makes no sense', () => {
    expect(() => playedPage({ fireSteps: 0 })).toThrow('fireSteps is 0. Give a whole number');
  });
});
