import * as v from 'valibot';

/** `config.json`, beside the page. */
export const addressesReply = v.object({ apiUrl: v.string(), socketUrl: v.string() });

export type Addresses = v.InferOutput<typeof addressesReply>;
