import { fileURLToPath } from 'node:url';
import type { GameBuild } from '../../engine/game/build.ts';
import ai from '../../games/chase/ai.ts';
import rules from '../../games/chase/rules.ts';
import { tipOf } from '../../games/chase/rules/ghosts.ts';
import { hunterOf, hunterSchema } from '../../games/chase/rules/pack.ts';
import { questionSchema, squadSchema } from '../../games/chase/rules/planning.ts';
import type { ChaseRoom } from '../../games/chase/rules/state.ts';
import { compileMaps } from '../../infra/maps/game-maps.ts';
import { anyGame } from './any-game.ts';

const CHASE_FOLDER = fileURLToPath(new URL('../../games/chase', import.meta.url));

/** By this frame the ghosts have left their house. */
export const SPREAD_FRAMES = 240;

export const chase: GameBuild = {
  rules: anyGame(rules),
  ai,
  ...compileMaps(CHASE_FOLDER),
  codeHash: 'chase',
};

const isSearching = ({ options, frame }: ChaseRoom): boolean =>
  options.brain === 'hunter' && frame > SPREAD_FRAMES;

function routesDue(room: ChaseRoom) {
  if (isSearching(room)) return [];
  return [...room.state.ghosts].map(([key, ghost]) => ({
    key,
    input: { ...tipOf(room.world, ghost), mood: ghost.mood },
  }));
}

function huntsDue(room: ChaseRoom) {
  if (!isSearching(room)) return [];
  return [...room.state.ghosts].map(([key, ghost]) => ({
    key,
    input: hunterOf(room.state, key, ghost),
  }));
}

/**
 * The chase as the paper ran it: every ghost plans anew on every frame, for the next. Only the
 * asking differs, so the slave bundle with `codeHash` answers it. Hunters search once spread out.
 */
export function restlessChase(codeHash: string): GameBuild {
  const tasks = {
    march: { input: squadSchema, due: () => [] },
    route: { input: questionSchema, delayFrames: 1, due: routesDue },
    hunt: { input: hunterSchema, delayFrames: 1, due: huntsDue },
  };
  const restless: typeof rules = { ...rules, tasks };
  return { ...chase, rules: anyGame(restless), codeHash };
}
