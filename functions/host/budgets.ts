import type { CounterName } from '../store/counters.ts';
import type { Cloud } from './cloud.ts';

/** Whose budgets a player's time counts against. */
export interface Payer {
  readonly userId: string;
  /** A hash of the network address. */
  readonly address: string;
}

/** Which daily budget is used up, in words for the player; `undefined` if none is. */
export async function spentBudget(
  { store, clock, limits }: Cloud,
  { userId, address }: Payer,
): Promise<string | undefined> {
  const budgets: [CounterName, number, string][] = [
    [`seconds#user#${userId}`, limits.minutesPerUser, 'You have played'],
    [`seconds#address#${address}`, limits.minutesPerAddress, 'Players on your network have played'],
    ['seconds#all', limits.minutesInAll, 'All players together have played'],
  ];
  const seconds = await Promise.all(
    budgets.map(([name]) => store.counters.read(name, clock.now())),
  );
  const spent = budgets.find(([, minutes], index) => (seconds[index] ?? 0) >= minutes * 60);
  return spent && `${spent[2]} ${spent[1]} minutes. The count starts again at midnight UTC.`;
}

/** Counts a room's running time against the budgets of everyone who was in it. */
export class RoomMeter {
  readonly #cloud: Cloud;
  readonly #names = new Set<CounterName>();
  #sinceMs: number;

  constructor(cloud: Cloud) {
    this.#cloud = cloud;
    this.#sinceMs = cloud.clock.now();
  }

  /** A crash loses this much of the count at most. */
  get isDue(): boolean {
    return this.#cloud.clock.now() >= this.#sinceMs + 60_000;
  }

  saw({ userId, address }: Payer): void {
    this.#names.add(`seconds#user#${userId}`).add(`seconds#address#${address}`);
  }

  /** Never retried: the count may fall short, but no player is charged twice. */
  async charge(): Promise<void> {
    const { store, clock } = this.#cloud;
    const nowMs = clock.now();
    const seconds = Math.ceil((nowMs - this.#sinceMs) / 1000);
    const names: CounterName[] = ['seconds#all', ...this.#names];
    this.#names.clear();
    this.#sinceMs = nowMs;
    await Promise.all(names.map((name) => store.counters.add(name, seconds, nowMs)));
  }
}
