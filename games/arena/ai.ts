import { defineAi } from 'ghostloop';
import { Mind } from './ai/mind.ts';
import rules from './rules.ts';

export default defineAi(rules, (floor) => ({ bots: new Mind(floor) }));
