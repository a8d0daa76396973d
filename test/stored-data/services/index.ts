import * as accounts from './accounts.ts';
import * as lobby from './lobby.ts';
import * as scores from './scores.ts';
import * as social from './social.ts';

/** Each writes its own kinds of item into the fixture, and knows how to open them. */
export const SERVICES = [accounts, lobby, scores, social];
