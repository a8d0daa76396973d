import { expect, it } from 'vitest';
import { TABLE } from '../../../engine/contracts/environment.ts';
import { Random } from '../../../engine/game/random.ts';
import { Ties, type Tie } from '../../../functions/store/social/ties.ts';
import type { Table } from '../../../functions/store/table.ts';
import { MemoryTable } from '../../simulation/memory-table.ts';

const NOW_MS = 1_800_000_000_000;
const FRIENDS: Tie = { own: 'wants', their: 'wants' };
const NOTHING: Tie = { own: 'none', their: 'none' };
const WRITES = 5;

function through(
  table: Table,
  around: <Result>(call: () => Promise<Result>, isWrite: boolean) => Promise<Result>,
) {
  return new Ties({
    get: (key) => around(() => table.get(key), false),
    query: (partition) => around(() => table.query(partition), false),
    page: (partition, range) => around(() => table.page(partition, range), false),
    update: (key, change) => around(() => table.update(key, change), true),
    delete: (key, only) => around(() => table.delete(key, only), true),
  });
}

/** Both lists must show what the pair's own item says. Returns that. */
async function agreed(ties: Ties, nowMs: number) {
  const { own, their } = await ties.between('ann', 'bob');
  expect((await ties.of('ann', nowMs)).get('bob') ?? NOTHING).toEqual({ own, their });
  expect((await ties.of('bob', nowMs)).get('ann') ?? NOTHING).toEqual({ own: their, their: own });
  return { own, their };
}

const cuts = Array.from({ length: WRITES }, (_, index) => index + 1).flatMap((cutAt) => [
  { cutAt, isCarriedOut: false },
  { cutAt, isCarriedOut: true },
]);

it.each(cuts)('agrees after a change is cut short: %o', async ({ cutAt, isCarriedOut }) => {
  for (const [before, after] of [
    [NOTHING, FRIENDS],
    [FRIENDS, NOTHING],
  ] as const) {
    const table = new MemoryTable();
    const ties = new Ties(table);
    await ties.change(['ann', 'bob'], () => before, NOW_MS);
    let writes = 0;
    const failing = through(table, async (call, isWrite) => {
      if (!isWrite || ++writes < cutAt) return call();
      if (isCarriedOut) await call();
      throw new Error('cut');
    });
    await expect(failing.change(['ann', 'bob'], () => after, NOW_MS)).rejects.toThrow('cut');
    const expected = cutAt + Number(isCarriedOut) > 3 ? after : before;
    expect(await agreed(ties, NOW_MS)).toEqual(expected);
    expect(await agreed(ties, NOW_MS + 120_000)).toEqual(expected);
    // Nothing is left in doubt, and only what is empty is swept.
    for (const copy of table.scan('ties#')) {
      expect(copy['version']).toBe(copy['announced']);
      expect(TABLE.timeToLive in copy).toBe(expected === NOTHING);
    }
  }
});

it('loses neither of two crossing requests, and agrees after any race', async () => {
  for (let seed = 1; seed <= 300; seed++) {
    const random = new Random(seed);
    const table = new MemoryTable();
    const racing = through(table, async (call) => {
      for (let turns = random.below(30); turns > 0; turns--) await Promise.resolve();
      return call();
    });
    const at = () => NOW_MS + random.below(3);
    await Promise.all([
      racing.change(['ann', 'bob'], (tie) => ({ ...tie, own: 'wants' }), at()),
      racing.change(['bob', 'ann'], (tie) => ({ ...tie, own: 'wants' }), at()),
    ]);
    expect(await agreed(new Ties(table), NOW_MS)).toEqual(FRIENDS);
    await Promise.all([
      racing.change(['ann', 'bob'], () => NOTHING, at()),
      racing.change(['bob', 'ann'], () => ({ own: 'blocks', their: 'none' }), at()),
      racing.change(['ann', 'bob'], (tie) => ({ ...tie, own: 'wants' }), at()),
      racing.of('ann', NOW_MS + 120_000),
      racing.of('bob', NOW_MS),
    ]);
    await agreed(new Ties(table), NOW_MS);
  }
});
