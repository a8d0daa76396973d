import * as v from 'valibot';
import { messageOf } from '../../../engine/errors.ts';
import type { Cloud, Poster } from '../cloud.ts';

/** One update for one connection. */
export interface Parcel {
  readonly connectionId: string;
  readonly texts: readonly string[];
}

const deliverySchema = v.picklist(['sent', 'gone', 'failed']);

/** `sent` only if every text went. */
export type Delivery = v.InferOutput<typeof deliverySchema>;

/** What a master hands to a sender. */
export const consignmentSchema = v.array(
  v.object({
    connectionId: v.string(),
    texts: v.pipe(v.array(v.string()), v.readonly()),
    /** When the master's own right to post in this room ends. */
    untilMs: v.number(),
  }),
);

export const senderReportSchema = v.object({
  /** One for each parcel. */
  deliveries: v.array(deliverySchema),
  /** Of one of the failures, for the master's log. A parcel that came too late has none. */
  cause: v.optional(v.string()),
});

export type Consignment = v.InferOutput<typeof consignmentSchema>;
export type SenderReport = v.InferOutput<typeof senderReportSchema>;

/** Posts the texts in turn, each only if `isAllowed` then. Rejects if a post does. */
export async function postParcel(
  poster: Poster,
  { connectionId, texts }: Parcel,
  isAllowed: () => boolean,
): Promise<Delivery> {
  for (const text of texts) {
    if (!isAllowed()) return 'failed';
    if ((await poster.post(connectionId, text)) === 'gone') return 'gone';
  }
  return 'sent';
}

/** A sender's whole job: posts all the parcels at once, and says how each fared. */
export async function sendConsignment(
  { poster, clock }: Pick<Cloud, 'poster' | 'clock'>,
  consignment: Consignment,
): Promise<SenderReport> {
  let cause: string | undefined;
  const deliveries = consignment.map((parcel) =>
    postParcel(poster, parcel, () => clock.now() < parcel.untilMs).catch((error: unknown) => {
      cause = messageOf(error);
      return 'failed' as const;
    }),
  );
  return { deliveries: await Promise.all(deliveries), cause };
}
