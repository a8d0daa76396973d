import type { GameBuild } from '../../engine/game/build.ts';
import ai from '../../games/ranch/ai.ts';
import rules from '../../games/ranch/rules.ts';
import type { RanchScene } from '../../games/ranch/rules/state.ts';
import type { Page } from '../simulation/world.ts';

export const RANCH: GameBuild = { rules, ai, maps: {}, defaultMap: '', codeHash: 'ranch' };

/** What a page shows now, its own unanswered commands included. */
export const sceneOf = ({ match }: Page): RanchScene | undefined => match.moment();
