import type { Game } from '../../game/definition.ts';
import { mix, Random } from '../../game/random.ts';
import { ScriptedPlayers } from '../scripted-players.ts';
import type { TestRoom, TestRoomSetup } from '../test-room.ts';

const DEFAULT_PLAYERS = 2;
const DEFAULT_SECONDS = 30;

type Setup = TestRoomSetup & { readonly players?: number; readonly frames?: number };

/** Late in the match the last player drops out and returns, and then gives way to a newcomer. */
export function playByScript(room: TestRoom, rules: Game, setup: Setup): void {
  const { min, max } = rules.players;
  const { seed = 1, isManual, frames = DEFAULT_SECONDS * rules.frameRate } = setup;
  const { players: count = Math.min(max, Math.max(min, DEFAULT_PLAYERS)) } = setup;
  checkPlayable(rules, count, frames);
  const random = new Random(mix(seed, count));
  const players = new ScriptedPlayers(room, rules, { count, random, isManual });
  const seat = count - 1;
  players.playUntil(frames * 0.8);
  room.setConnected(seat, false);
  players.playUntil(frames * 0.85);
  room.setConnected(seat, true);
  players.playUntil(frames * 0.9);
  room.leave(seat);
  room.join();
  players.playUntil(frames);
}

function checkPlayable(rules: Game, count: number, frames: number): void {
  const { id, players, commands } = rules;
  if (!Number.isInteger(count) || count < players.min || count > players.max) {
    throw new RangeError(`"${id}" takes ${players.min} to ${players.max} players, not ${count}.`);
  }
  if (!Number.isInteger(frames) || frames < 1) {
    throw new RangeError(`frames must be a whole number from 1 up, not ${frames}.`);
  }
  if (rules.script === undefined && Object.values(commands).some(({ from }) => from === 'player')) {
    throw new TypeError(
      `"${id}" has no script, so no command would be checked. Add one, or play it yourself: checkSync(rules, { play(room) { … } }).`,
    );
  }
}
