import * as v from 'valibot';

const busEventSchema = v.object({
  bus: v.string(),
  id: v.string(),
  time: v.string(),
  source: v.string(),
  'detail-type': v.string(),
  resources: v.array(v.string()),
  detail: v.record(v.string(), v.unknown()),
});

/** The reply to `GET /events`. */
export const eventsReplySchema = v.object({ events: v.array(busEventSchema) });

/** An event that a bus has taken, in the words that a rule would match. */
export type BusEvent = v.InferOutput<typeof busEventSchema>;
