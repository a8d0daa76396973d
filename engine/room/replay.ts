import type { Recording } from '../contracts/http.ts';
import { optionsOf, worldOf, type GameBuild } from '../game/build.ts';
import { hashBytes } from '../game/random.ts';
import { fromBase64 } from '../schema/base64.ts';
import { decode, encode } from '../schema/codec.ts';
import { InlineTasks } from './inline-tasks.ts';
import { chunkSchema, type JournalEntry } from './journal.ts';
import { Match } from './match.ts';

export class ReplayError extends Error {
  override readonly name = 'ReplayError';
}

/** Plays a finished match again from its seed and its journal. The AI is computed anew. */
export class Replay {
  readonly match: Match;
  readonly #recording: Recording;
  readonly #tasks: InlineTasks;
  readonly #entries = new Map<number, JournalEntry>();
  /** Answers that the match did not have in time, by kind and key. */
  readonly #withheld = new Map<string, Uint8Array | undefined>();

  /** Throws a {@link ReplayError} if other code recorded any of it: that would be another match. */
  constructor(build: GameBuild, recording: Recording) {
    checkCode(build, recording);
    const { map, seed, options, chunks } = recording;
    const world = worldOf(build, map);
    this.match = new Match({
      game: build.rules,
      options: optionsOf(build.rules, options),
      world,
      seed,
    });
    this.#recording = recording;
    this.#tasks = new InlineTasks(build, recording);
    let frame = 0;
    for (const entry of chunks.flatMap(({ entries }) => decode(chunkSchema, fromBase64(entries)))) {
      this.#entries.set((frame += entry.frameGap), entry);
    }
  }

  get isOver(): boolean {
    return this.match.frame >= this.#recording.frames;
  }

  /** Once it is over: whether it ended in the state that the master recorded. */
  get isFaithful(): boolean {
    return hashBytes(encode(this.match.game.state, this.match.state)) === this.#recording.stateHash;
  }

  step(): void {
    const entry = this.#entries.get(this.match.frame + 1);
    for (const name of entry?.missed ?? []) {
      const task = this.match.tasks.find(name);
      this.#withheld.set(`${name.kind}/${name.key}`, task?.answer);
      if (task) task.answer = undefined;
    }
    for (const name of entry?.arrived ?? []) {
      const task = this.match.tasks.find(name);
      if (task) task.answer = this.#withheld.get(`${name.kind}/${name.key}`);
    }
    this.match.step(entry?.inputs ?? []);
    this.#tasks.answer(this.match.think());
  }
}

function checkCode({ rules, codeHash }: GameBuild, { chunks, chunkCount }: Recording): void {
  if (chunks.length !== chunkCount) {
    throw new ReplayError(
      `The recording has ${chunks.length} of its ${chunkCount} parts. Fetch it again.`,
    );
  }
  const hashes = [...new Set(chunks.map((chunk) => chunk.codeHash))];
  if (hashes.length > 1) {
    throw new ReplayError(
      `"${rules.id}" was changed during this match (${hashes.join(', then ')}), so no one version can replay it.`,
    );
  }
  if (hashes[0] !== codeHash) {
    throw new ReplayError(
      `This match was recorded by other code (${hashes[0]}) than this "${rules.id}" (${codeHash}). Replay it with the version that played it.`,
    );
  }
}
