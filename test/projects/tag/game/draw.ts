import { defineDrawing, onDirection } from 'ghostloop/client';
import { stepX, stepY } from 'ghostloop/pathfinding';
import rules, { SIZE } from './rules.ts';

export default defineDrawing(rules, {
  start(match, stage) {
    onDirection(stage, (to) => match.send('walk', { x: stepX(to), y: stepY(to) }));
    return {
      draw({ context, width, height }, { view }) {
        const tile = Math.min(width, height) / SIZE;
        context.clearRect(0, 0, width, height);
        for (const at of [view.it, ...[...view.players.values()].map((each) => each.at)]) {
          context.fillStyle = at === view.it ? 'tomato' : 'white';
          context.fillRect(at.x * tile, at.y * tile, tile, tile);
        }
      },
    };
  },
  readouts: ({ view, seat }) => [{ label: 'Column', value: `${view.players.get(seat)?.at.x}` }],
});
