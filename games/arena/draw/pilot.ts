import { Angle, Vec } from 'ghostloop';
import type { Match } from 'ghostloop/client';
import type { Floor } from '../rules/floor.ts';
import { aimAlong, FATAL_WOUNDS, FRAME_RATE, moveAlong, STILL } from '../rules/measures.ts';
import { strideOf } from '../rules/movement.ts';
import { SHOT_SPEED } from '../rules/shots.ts';
import type { Commands, Options, View } from '../rules/state.ts';

export type ArenaMatch = Match<View, Options, Floor, Commands>;

/** A view's age swings by two frames between one view and the next, so that much is no change. */
const AGE_TOLERANCE_FRAMES = 2;

const REMINDER_FRAMES = FRAME_RATE / 2;

/** Turns the player's sticks into commands. Every way that it takes or gives is an `Angle`. */
export class Pilot {
  readonly #match: Pick<ArenaMatch, 'send' | 'moment'>;
  #move = STILL;
  #aim = 0;
  #isFiring = false;
  #sentOnFrame = -Infinity;

  constructor(match: Pick<ArenaMatch, 'send' | 'moment'>) {
    this.#match = match;
  }

  move(angle: number | undefined): void {
    this.#move = angle === undefined ? STILL : moveAlong(angle);
    this.#sendMove();
  }

  fire(angle: number | undefined): void {
    this.#isFiring = angle !== undefined;
    if (angle !== undefined) this.#aim = aimAlong(angle);
    this.#sendAim();
  }

  /**
   * Says again what the room has wrong: it stands down a player who was away, and judges a held
   * trigger's shots by the lag that it was last told.
   */
  remind(): void {
    const moment = this.#match.moment();
    if (!moment?.next.own || Math.abs(moment.frame - this.#sentOnFrame) < REMINDER_FRAMES) return;
    const { own, age } = moment.next;
    const isLagStale = own.isFiring && Math.abs(own.viewAge - age) > AGE_TOLERANCE_FRAMES;
    if (own.move !== this.#move) this.#sendMove();
    if (own.isFiring !== this.#isFiring || isLagStale) this.#sendAim();
  }

  /** Where to shoot at each figure that can be hurt, allowing for its move. */
  targets(): number[] {
    const { own, others } = this.#match.moment()?.next ?? {};
    if (own === undefined || others === undefined) return [];
    return [...others.values()]
      .filter(({ wounds, isShielded }) => wounds < FATAL_WOUNDS && !isShielded)
      .map((figure) => {
        const flightFrames = Vec.distance(own, figure) / SHOT_SPEED;
        const lead = Vec.scale(strideOf(figure.kind, figure.move), flightFrames);
        return Angle.towards(own, Vec.add(figure, lead));
      });
  }

  #sendMove(): void {
    this.#sentOnFrame = this.#match.moment()?.frame ?? -Infinity;
    this.#match.send('move', { to: this.#move });
  }

  #sendAim(): void {
    const moment = this.#match.moment();
    if (moment === undefined) return;
    this.#sentOnFrame = moment.frame;
    this.#match.send('aim', { aim: this.#aim, isFiring: this.#isFiring, viewAge: moment.next.age });
  }
}
