import { isGame, type Game } from '../../engine/game/definition.ts';

/** A game as the platform holds it, which knows none of its types. */
export function anyGame(rules: unknown): Game {
  if (isGame(rules)) return rules;
  throw new TypeError('These are not the rules of a game.');
}
