import { defineAi } from 'ghostloop';
import rules from './rules.ts';
import { roamAndShoot } from './rules/script.ts';

export default defineAi(rules, () => ({
  bots: {
    think(scene, _memory, random) {
      const command = roamAndShoot(scene, random);
      return command ? [command] : [];
    },
  },
}));
