import { defineDrawing } from 'ghostloop/client';
import { Painter } from './draw/painter.ts';
import { readoutsOf } from './draw/wording.ts';
import rules from './rules.ts';

export default defineDrawing(rules, {
  start: (match, stage) => new Painter(match, stage),
  readouts: readoutsOf,
});
