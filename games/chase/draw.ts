import { defineDrawing, onArrowKey, onSwipe } from 'ghostloop/client';
import { Painter } from './draw/painter.ts';
import { seatColor } from './draw/palette.ts';
import rules from './rules.ts';

export default defineDrawing(rules, {
  hint: 'Swipe, or use the arrow keys.',

  start(match, stage) {
    const turn = (to: number): void => {
      // Every message is billed, and this one would change nothing.
      if (match.moment()?.next.runners.get(match.seat)?.wish !== to) match.send('turn', { to });
    };
    onSwipe(stage, turn);
    onArrowKey(stage, turn);
    return new Painter(match.world);
  },

  readouts({ view, seat: ownSeat, options }) {
    const scores = [...view.runners]
      .sort(([first], [second]) => first - second)
      .map(([seat, { score }]) => ({
        label: seat === ownSeat ? 'You' : `P${seat + 1}`,
        value: `${score}`,
        color: seatColor(seat),
      }));
    const own = view.runners.get(ownSeat);
    const lives = own ? [{ label: 'Lives', value: options.endless ? '∞' : `${own.lives}` }] : [];
    return [...scores, ...lives, { label: 'Level', value: `${view.level}` }];
  },
});
