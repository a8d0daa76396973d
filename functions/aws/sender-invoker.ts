import * as v from 'valibot';
import type { Senders } from '../host/posting/courier.ts';
import { senderReportSchema } from '../host/posting/sender.ts';
import { askFunction } from './lambda-calls.ts';
import type { SignedClient } from './signed-client.ts';

export function senderInvoker(lambda: SignedClient, senderFunction: string): Senders['invoke'] {
  return async (consignment) => {
    const reply = await askFunction(lambda, senderFunction, consignment);
    return reply === 'throttled' ? reply : v.parse(senderReportSchema, reply.answer);
  };
}
