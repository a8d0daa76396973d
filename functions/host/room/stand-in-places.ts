import { isStandIn } from '../../../engine/contracts/stand-ins.ts';
import { isPresent } from '../../store/mail/mailbox.ts';
import type { Cloud } from '../cloud.ts';

/**
 * Frees the places of stand-ins that have been connected and are gone: a closing page's last words
 * can be lost. For a room that pauses, in which nobody would free them later.
 */
export async function freeStandIns({ store, clock }: Cloud, roomId: string): Promise<void> {
  const gone = (await store.mailboxes.readAll(roomId)).filter(
    (each) => isStandIn(each.userId) && each.stream !== '' && !isPresent(each, clock.now()),
  );
  await Promise.all(gone.map((mailbox) => store.mailboxes.evict(roomId, mailbox)));
}
