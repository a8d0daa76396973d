import { Angle } from '../../../../engine/arithmetic/angle.ts';

/** One device's part in twin-stick play. Each way is an `Angle`, or `undefined` at rest. */
export interface Hands {
  move(): number | undefined;
  /** Where it fires. */
  fire(): number | undefined;
  /** How far off its aim may be, for want of precision. Within this, it snaps to a target. */
  readonly slack: number;
  /** Lets go of whatever is held. */
  release(): void;
}

/** Where a lean points, if it is at least `least` long. */
export function angleOfLean(across: number, down: number, least: number): number | undefined {
  if (Math.hypot(across, down) < least) return undefined;
  return Angle.fromRadians(Math.atan2(down, across));
}
