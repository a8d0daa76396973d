import { defineAi } from 'ghostloop';
import rules from './rules.ts';

const towards = (from: number, to: number) => from + Math.sign(to - from);

export default defineAi(rules, () => ({
  chase: {
    run: ({ from, to }) => [
      { name: 'pounce', args: { x: towards(from.x, to.x), y: towards(from.y, to.y) } },
    ],
  },
}));
