import { Angle } from '../../../engine/arithmetic/angle.ts';
import type { Stage } from '../drawing.ts';
import type { Point } from '../glide.ts';
import { followGamepads } from './twin/gamepads.ts';
import type { Hands } from './twin/hands.ts';
import { followKeys } from './twin/keys.ts';
import { followMouse } from './twin/mouse.ts';
import { Reporter } from './twin/reporter.ts';
import { followThumbs } from './twin/thumbs.ts';

/** While a stick is held, the figure and its targets move, and a held-back change falls due. */
const RECHECK_MS = 35;

/** What `onTwinSticks` must know of a game, and what it tells it. Every way is an `Angle`. */
export interface TwinStickSetup {
  /** How many ways there are to move. 8 unless given. */
  readonly moveSteps?: number;
  /** How many ways there are to fire. 64 unless given. */
  readonly fireSteps?: number;
  /** Where the player's figure is drawn, in CSS pixels of the stage. The mouse aims from there. */
  origin(): Point | undefined;
  /** The ways in which a shot would hit something. An aim that is not the mouse's snaps to a near one. */
  targets?(): Iterable<number>;
  /** The player moves this way from now on, or stands still. */
  move(angle: number | undefined): void;
  /** The player fires this way from now on, or holds fire. */
  fire(angle: number | undefined): void;
}

/** What the player's hands are doing now, ahead of what has been told. */
export interface TwinSticks {
  /** The `Angle` that they aim at, firing or not, for drawing. `undefined` while they aim nowhere. */
  aim(): number | undefined;
}

/**
 * Moving and firing by two thumbs, keys, the mouse or a gamepad. Only changes are told, and few
 * enough that each can be a command. Everything is let go when the page loses the focus.
 */
export function onTwinSticks(stage: Stage, setup: TwinStickSetup): TwinSticks {
  const { signal } = stage;
  const { moveSteps = 8, fireSteps = 64 } = setup;
  checkSteps({ moveSteps, fireSteps });
  if (signal.aborted) return { aim: () => undefined };
  const moving = new Reporter(moveSteps, true, (angle) => setup.move(angle));
  const firing = new Reporter(fireSteps, false, (angle) => setup.fire(angle));
  const devices: Hands[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;

  const check = (): void => {
    clearTimeout(timer);
    if (signal.aborted) return;
    const move = devices.map((hands) => hands.move()).find((angle) => angle !== undefined);
    const fire = fireOf(devices, setup);
    if (fire !== undefined && mouse.fire() === undefined) mouse.forget();
    moving.offer(move, performance.now());
    firing.offer(fire, performance.now());
    if (!moving.isAtRest || !firing.isAtRest) timer = setTimeout(check, RECHECK_MS);
  };
  const release = (): void => {
    clearTimeout(timer);
    for (const held of [...devices, moving, firing]) held.release();
  };

  const mouse = followMouse(stage, () => setup.origin(), check);
  devices.push(mouse, followThumbs(stage, check), followKeys(stage, check));
  devices.push(followGamepads(stage, check));
  addEventListener('blur', release, { signal });
  // Captured on the window, so that it is told before the page's own listener closes the socket.
  addEventListener('visibilitychange', release, { signal, capture: true });
  signal.addEventListener('abort', release);
  return { aim: () => fireOf(devices, setup) ?? mouse.hover() };
}

function checkSteps(counts: Record<string, number>): void {
  for (const [name, count] of Object.entries(counts)) {
    if (Number.isInteger(count) && count >= 2 && count <= Angle.TURN) continue;
    throw new RangeError(`${name} is ${count}. Give a whole number from 2 to ${Angle.TURN}.`);
  }
}

function fireOf(devices: readonly Hands[], setup: TwinStickSetup): number | undefined {
  for (const hands of devices) {
    const angle = hands.fire();
    if (angle !== undefined) return snap(angle, hands.slack, setup.targets?.() ?? []);
  }
  return undefined;
}

function snap(angle: number, slack: number, targets: Iterable<number>): number {
  let [nearest, leastGap] = [angle, slack];
  for (const target of targets) {
    const gap = Math.abs(Angle.difference(angle, target));
    if (gap <= leastGap) [nearest, leastGap] = [target, gap];
  }
  return nearest;
}
