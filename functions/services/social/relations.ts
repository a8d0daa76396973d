import type { Relation } from '../../../engine/contracts/api/friends.ts';
import type { Stance, Tie } from '../../store/social/ties.ts';

/** What a user may know of a tie. To them, one who blocks them is one who has not answered. */
export function relationOf(tie: Tie | undefined): Relation {
  if (tie?.own === 'blocks') return 'blocked';
  if (tie?.own === 'wants') return tie.their === 'wants' ? 'friend' : 'sent';
  return tie?.their === 'wants' ? 'received' : 'none';
}

/** Either user can clear a request or a friendship, but only its maker a block. */
export function cleared(stance: Stance): Stance {
  return stance === 'blocks' ? stance : 'none';
}
