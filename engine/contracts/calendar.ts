export const DAY_MS = 24 * 60 * 60 * 1000;

export const WEEK_MS = 7 * DAY_MS;

/** The ISO week of a moment, in UTC: `2026-W53`. A week belongs to the year of its Thursday. */
export function weekOf(atMs: number): string {
  // 1 January 1970 was a Thursday.
  const thursdayMs = Math.floor((atMs + 3 * DAY_MS) / WEEK_MS) * WEEK_MS;
  const year = new Date(thursdayMs).getUTCFullYear();
  const week = 1 + Math.floor((thursdayMs - Date.UTC(year, 0, 1)) / WEEK_MS);
  return `${year}-W${String(week).padStart(2, '0')}`;
}
