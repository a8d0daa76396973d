import * as v from 'valibot';

/** `config.json`, beside the page. */
export const addressesReply = v.object({ apiUrl: v.string(), socketUrl: v.string() });

/** The base addresses of a deployment's HTTP API and WebSocket API. */
export type Addresses = v.InferOutput<typeof addressesReply>;
