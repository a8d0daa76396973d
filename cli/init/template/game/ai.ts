import { defineAi } from 'ghostloop';
import rules, { towards } from './rules.ts';

export default defineAi(rules, () => ({
  hunt: {
    run({ bears, bees }) {
      const [leader] = [...bears.values()].sort((a, b) => b.honey - a.honey);
      if (!leader?.honey) return [];
      // The first bee follows the richest bear, and the others cut off its way.
      const ambush = (rank: number) => towards(leader.at, leader.goal, rank * 30);
      const pace = Math.min(4, leader.honey);
      return [{ name: 'fly', args: bees.map((bee, rank) => towards(bee, ambush(rank), pace)) }];
    },
  },
}));
