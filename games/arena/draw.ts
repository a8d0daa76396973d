import { defineDrawing } from 'ghostloop/client';
import rules from './rules.ts';

export default defineDrawing(rules, {
  start: () => ({
    draw({ context, width, height }, { view }) {
      context.clearRect(0, 0, width, height);
      for (const { x, y } of view.others.values()) context.fillRect(x / 8, y / 8, 5, 5);
    },
  }),
});
