import type { Random, Schema } from 'ghostloop';
import type { Farm } from './save.ts';
import {
  timeOf,
  visitOf,
  type PlayerCommand,
  type RanchOptions,
  type RanchScene,
} from './state.ts';

/** What a farmer does to their own farm. Master and phone judge it by the same code. */
export interface Chore<Args> {
  readonly args: Schema<Args>;
  readonly needsFarm?: boolean;
  refusal(farm: Farm, nowMs: number, args: Args): string | undefined;
  act(farm: Farm, nowMs: number, args: Args): void;
  /** The part that only the master can do. */
  draw?(farm: Farm, nowMs: number, args: Args, random: Random): void;
}

/** Infers a chore's arguments from their schema. */
export function chore<Args>(rules: Chore<Args>): Chore<Args> {
  return rules;
}

/** Why the master would refuse it, for a button to say. */
export function refusalIn<Args>(
  scene: RanchScene,
  rules: Chore<Args>,
  args: NoInfer<Args>,
): string | undefined {
  const { own } = scene.view;
  if (own === undefined) return 'You have no farm here.';
  return misplacement(rules, scene.options) ?? rules.refusal(own, timeOf(scene), args);
}

export function commandOf<Args>(rules: Chore<Args>): PlayerCommand<Args> {
  return {
    from: 'player',
    args: rules.args,
    isValid(room, by, args) {
      const { farm } = visitOf(room, by.seat);
      return misplacement(rules, room.options) ?? rules.refusal(farm, room.timeMs, args) ?? true;
    },
    execute(room, by, args) {
      const { farm } = visitOf(room, by.seat);
      rules.act(farm, room.timeMs, args);
      rules.draw?.(farm, room.timeMs, args, room.random);
    },
    predict(scene, _by, args) {
      const { own } = scene.view;
      if (own && refusalIn(scene, rules, args) === undefined) rules.act(own, timeOf(scene), args);
    },
  };
}

function misplacement(
  { needsFarm }: Pick<Chore<unknown>, 'needsFarm'>,
  { place }: RanchOptions,
): string | undefined {
  return needsFarm && place !== 'farm' ? 'Do that at your farm.' : undefined;
}
