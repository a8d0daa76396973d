import { defineDrawing } from 'ghostloop/client';
import { Overview } from './draw/overview.ts';
import { Painter } from './draw/painter.ts';
import { hintFor, readoutsOf, standingsOf, verdictOf } from './draw/wording.ts';
import rules from './rules.ts';

export default defineDrawing(rules, {
  get hint() {
    return hintFor(globalThis.matchMedia?.('(pointer: coarse)').matches ? 'touch' : 'keys');
  },

  start: (match, stage) => (match.isSpectator ? new Overview(match) : new Painter(match, stage)),

  readouts: readoutsOf,
  standings: standingsOf,
  verdict: verdictOf,
});
