import { setTimeout as sleep } from 'node:timers/promises';
import { fetchRecording } from '../../web-client/sdk/api/fetch-recording.ts';
import { ApiClient } from '../../web-client/sdk/index.ts';
import { DistantPlayer, DRAW_MS } from '../games/chase/distant-player.ts';
import { judgeFairness, statesOf } from '../games/chase/fairness.ts';
import { startPlatform } from '../support/platform.ts';
import { formatTable, formatTarget, type BenchmarkResult } from './benchmark.ts';
import { chase } from './chase.ts';

const PLAYERS = 4;
const PLAY_MS = 40_000;
const RECORDING_TRIES = 40;

const TARGETS = [
  ['promptTurns', 'own turns shown on the next drawn frame', 1],
  ['keptTurns', 'turns seen that the master also made', 0.99],
  ['trueGhosts', 'drawn ghosts within half a tile', 0.99],
  ['smoothMoves', 'drawn moves with no jump', 0.999],
] as const;

/** The fairness test's players and judge, on real sockets with `--cloud aws --rtt 150`. */
export default async function fair(): Promise<BenchmarkResult> {
  const platform = await startPlatform({ cloud: 'aws', rttMs: 150 });
  try {
    const api = new ApiClient(platform.addresses);
    const players: DistantPlayer[] = [];
    for (let seat = 0; seat < PLAYERS; seat++) {
      const match = await platform.connect(new ApiClient(platform.addresses), {
        options: { endless: true },
      });
      players.push(new DistantPlayer(match, seat, 0.1));
    }
    for (const endMs = performance.now() + PLAY_MS; performance.now() < endMs;) {
      await sleep(DRAW_MS);
      for (const player of players) player.draw(performance.now());
    }
    await sleep(1000);
    await Promise.all(players.map(({ match }) => match.leave()));
    const recording = await recordingOf(api, players[0]?.match.roomId ?? '');
    const states = statesOf({ ...chase, codeHash: platform.game.codeHash }, recording);
    return resultOf(judgeFairness(players, states));
  } finally {
    await platform.stop();
  }
}

/** It is there once the master has closed the room. */
async function recordingOf(api: ApiClient, roomId: string) {
  for (let tries = 1; ; tries++) {
    try {
      return await fetchRecording(api, roomId);
    } catch (error) {
      if (tries === RECORDING_TRIES) throw error;
      await sleep(250);
    }
  }
}

function resultOf(shares: ReturnType<typeof judgeFairness>): BenchmarkResult {
  const rows = TARGETS.map(([key, name, least]) => {
    const { good, all } = shares[key];
    return { key, name, good, all, ratio: good / all / least };
  });
  const table = formatTable(
    ['', 'good', 'of', '%'],
    rows.map(({ name, good, all }) => [name, good, all, ((100 * good) / all).toFixed(2)]),
  );
  const isMet = rows.every(({ ratio }) => ratio >= 1);
  return {
    ratios: Object.fromEntries(rows.map(({ key, ratio }) => [key, ratio])),
    table: `${table}\n${formatTarget('every turn prompt, 99 in 100 true, 999 in 1,000 smooth', isMet)}`,
    details: shares,
  };
}
