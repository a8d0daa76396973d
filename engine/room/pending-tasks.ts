import type { Game, Room } from '../game/definition.ts';
import type { OptionValues } from '../game/options.ts';
import { schemasOf } from '../game/schemas.ts';
import { encode } from '../schema/codec.ts';
import type { Infer } from '../schema/schema.ts';
import { t } from '../schema/t.ts';

const DEFAULT_DELAY_FRAMES = 3;
const BLOB = t.bytes({ maxLength: 2 ** 20 });

const taskSchema = t.struct({ key: t.int({ min: 0 }), input: BLOB, answer: t.optional(BLOB) });

export const askSchema = t.struct({
  kind: t.string(),
  frame: t.int({ min: 0 }),
  briefing: BLOB,
  tasks: t.map(taskSchema),
});

export type Task = Infer<typeof taskSchema>;

/** The tasks of one kind that were asked for on one frame, less those applied or dropped since. */
export type Ask = Infer<typeof askSchema>;

export interface DueAnswer {
  readonly kind: string;
  readonly key: number;
  readonly lateFrames: number;
  readonly answer: Uint8Array;
}

/** A room's tasks from the frame that asks for them to the frame that applies their answers. */
export class PendingTasks {
  readonly #game: Game;
  #asks: Ask[];

  constructor(game: Game, asks: Ask[] = []) {
    this.#game = game;
    this.#asks = asks;
  }

  get asks(): Ask[] {
    return this.#asks;
  }

  /** Asks the game what is due. Inputs are encoded at once, so later frames cannot change them. */
  ask(room: Room<unknown, OptionValues, unknown>): Ask[] {
    const asks: Ask[] = [];
    let briefing: Uint8Array | undefined;
    for (const [kind, definition] of Object.entries(this.#game.tasks ?? {})) {
      const inFlight = this.#asks.filter((ask) => ask.kind === kind);
      const tasks = new Map<number, Task>();
      for (const { key, input } of definition.due(room)) {
        if (inFlight.some((ask) => ask.tasks.has(key))) continue;
        tasks.set(key, { key, input: encode(definition.input, input), answer: undefined });
      }
      if (tasks.size === 0) continue;
      briefing ??= encode(schemasOf(this.#game).briefing, this.#game.briefing?.of(room));
      asks.push({ kind, frame: room.frame, briefing, tasks });
    }
    this.#asks.push(...asks);
    return asks;
  }

  /** Removes the answers that apply on `frame`, and counts the tasks that miss it. */
  takeDue(frame: number): { answers: DueAnswer[]; lateCount: number } {
    const answers: DueAnswer[] = [];
    let lateCount = 0;
    for (const { kind, frame: askedFrame, tasks } of this.#asks) {
      const delayFrames = this.#game.tasks?.[kind]?.delayFrames ?? DEFAULT_DELAY_FRAMES;
      const lateFrames = frame - askedFrame - delayFrames;
      if (lateFrames < 0) continue;
      for (const { key, answer } of tasks.values()) {
        if (answer === undefined) continue;
        answers.push({ kind, key, lateFrames, answer });
        tasks.delete(key);
      }
      if (lateFrames === 0) lateCount += tasks.size;
      // Half a second on, an answer is stale. Dropping the task frees its key for a fresh one.
      if (lateFrames >= this.#game.frameRate / 2) tasks.clear();
    }
    this.#asks = this.#asks.filter((ask) => ask.tasks.size > 0);
    return { answers: answers.sort(byKindAndKey), lateCount };
  }
}

function byKindAndKey(first: DueAnswer, second: DueAnswer): number {
  if (first.kind === second.kind) return first.key - second.key;
  return first.kind < second.kind ? -1 : 1;
}
