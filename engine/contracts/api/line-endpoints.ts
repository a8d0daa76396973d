// The half of these routes that a caller needs, as in lobby-endpoints.ts. The rest is in lines.ts.
import * as v from 'valibot';

export const openHttpLine = {
  method: 'POST',
  path: '/v1/rooms/{roomId}/lines',
  access: 'user',
  reply: v.object({ lineId: v.string() }),
} as const;

export const exchangeOnLine = {
  method: 'POST',
  path: '/v1/lines/{lineId}/messages',
  access: 'user',
  reply: v.object({ texts: v.array(v.string()) }),
} as const;
