import type { Page, PageRequest } from '../../../engine/contracts/api/paging.ts';
import type { UsageDay } from '../../../engine/contracts/api/supervision.ts';
import { DAY_MS } from '../../../engine/contracts/calendar.ts';
import { dayOf, USAGE_RETENTION_MS } from '../../store/supervision/usage.ts';
import type { Platform } from '../platform.ts';

/** Days on which nobody played are included, so that a chart needs no calendar. */
export async function usageHistory(
  { store, clock }: Platform,
  { cursor, limit }: PageRequest,
): Promise<Page<UsageDay>> {
  const nowMs = clock.now();
  const newestMs = cursor === undefined ? nowMs : Math.min(nowMs, Date.parse(cursor) - DAY_MS);
  const oldest = dayOf(nowMs - USAGE_RETENTION_MS);
  const days = Array.from({ length: limit + 1 }, (_, back) =>
    dayOf(newestMs - back * DAY_MS),
  ).filter((day) => day > oldest);
  const items = await Promise.all(
    days.slice(0, limit).map(async (day) => ({ day, games: await store.usage.on(day) })),
  );
  return { items, next: days.length > limit ? items.at(-1)?.day : undefined };
}
