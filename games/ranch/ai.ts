import { defineAi } from 'ghostloop';
import rules from './rules.ts';
import { cornerOf } from './rules/goods.ts';
import { answerRing, stroll } from './rules/script.ts';

/** On each thought, of which it has one a second. */
const STROLL_CHANCE = 0.12;

export default defineAi(rules, () => ({
  bots: {
    think(scene, _memory, random) {
      const answer = answerRing(scene, random);
      if (answer) return [answer];
      const isFighting = cornerOf(scene.view.fight, scene.seat) !== undefined;
      return !isFighting && random.chance(STROLL_CHANCE) ? [stroll(random)] : [];
    },
  },
}));
