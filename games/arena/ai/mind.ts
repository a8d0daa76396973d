import type { Command, Random } from 'ghostloop';
import { Pathfinder } from 'ghostloop/pathfinding';
import { isInPlay } from '../rules/fighters.ts';
import type { Floor } from '../rules/floor.ts';
import { BOT_DELAY_FRAMES } from '../rules/measures.ts';
import { walk } from '../rules/movement.ts';
import type { ArenaScene, Commands, Memory } from '../rules/state.ts';
import { chooseMove } from './footwork.ts';
import { TEMPERS } from './personalities.ts';
import { aimAt, chooseTarget } from './targets.ts';

/** Thinks for all of a map's bots. It keeps nothing but the pathfinder's tables. */
export class Mind {
  readonly #floor: Floor;
  readonly #finder: Pathfinder;

  constructor(floor: Floor) {
    this.#floor = floor;
    this.#finder = new Pathfinder(floor.grid);
  }

  /** As a player does, a bot sends only what it wants changed. */
  think({ view, seat }: ArenaScene, memory: Memory, random: Random): Command<Commands>[] {
    const { own } = view;
    if (own === undefined || own.kind === 'player') return [];
    if (!isInPlay(own)) {
      Object.assign(memory, { target: undefined, goal: undefined, watched: 0 });
      return [];
    }
    const floor = this.#floor;
    const at = { x: own.x, y: own.y };
    // Its commands apply before the step of the frame that they are due on.
    for (let frame = 1; frame < BOT_DELAY_FRAMES; frame++) walk(floor.grid, at, own.kind, own.move);
    const temper = TEMPERS[own.kind];
    const thought = { view, seat, own, at, temper, memory, floor, finder: this.#finder, random };

    const target = chooseTarget(thought);
    const to = chooseMove(thought, target);
    const aiming = aimAt(thought, target);
    const commands: Command<Commands>[] = [];
    if (to !== own.move) commands.push({ name: 'move', args: { to } });
    if (aiming) commands.push({ name: 'aim', args: aiming });
    return commands;
  }
}
