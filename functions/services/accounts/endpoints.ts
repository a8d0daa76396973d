import { createGuest } from '../../../engine/contracts/api/accounts.ts';
import { ApiError } from '../http/api-error.ts';
import { serve, type Endpoint } from '../http/endpoint.ts';
import type { Platform } from '../platform.ts';

export function accountEndpoints({ store, clock, limits }: Platform): Endpoint[] {
  return [
    serve(createGuest, async (_, { address }) => {
      if (
        await store.counters.take(`guests#address#${address}`, limits.guestsPerAddress, clock.now())
      )
        return store.users.createGuest(clock.now());
      throw new ApiError(
        429,
        'too-many-guests',
        'Too many new players have come from your network today. Try again after midnight UTC.',
      );
    }),
  ];
}
