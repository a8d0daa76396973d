import { describe, expect, it } from 'vitest';
import { sleep } from '../../engine/clock.ts';
import { Background } from '../../functions/host/master/background.ts';
import { PhaseMeter } from '../../functions/host/measuring/phase-meter.ts';
import { Courier } from '../../functions/host/posting/courier.ts';
import { sendConsignment } from '../../functions/host/posting/sender.ts';
import { VirtualClock } from '../support/virtual-clock.ts';

type Fault = 'throttled' | 'crashed' | 'forbidden' | 'slow';

/** A master with a limit of 32 posts, whose senders are warm if it has played. */
function rig(allowance = { invokesPerSecond: 1000, concurrentInvokes: 100 }) {
  const clock = new VirtualClock();
  const state: { fault?: Fault } = {};
  const posts: string[] = [];
  const consignments: number[] = [];
  const warnings: unknown[] = [];
  const posterOf = (place: string) => ({
    async post(id: string) {
      if (id === 'broken' || (place === 'sender' && state.fault === 'forbidden'))
        throw new Error('Forbidden');
      posts.push(place);
      return id === 'closed' ? ('gone' as const) : ('sent' as const);
    },
    async hangUp() {},
  });
  const metrics = { count() {}, sample() {} };
  const log = { warn: (...line: unknown[]) => void warnings.push(line), error() {} };
  const background = new Background(log, clock, new PhaseMeter(() => 0, metrics));
  const courier = new Courier(
    { cloud: { clock, poster: posterOf('master') }, metrics, background },
    {
      directPosts: 32,
      async invoke(consignment) {
        consignments.push(consignment.length);
        await sleep(clock, state.fault === 'slow' ? 2000 : 20);
        if (state.fault === 'throttled') return 'throttled';
        if (state.fault === 'crashed') throw new Error('Timed out');
        return sendConsignment({ clock, poster: posterOf('sender') }, consignment);
      },
    },
  );
  courier.budget.allowance = allowance;

  async function frame(count: number, ids: string[] = [], texts = ['view']) {
    posts.length = consignments.length = 0;
    const lease = { isHeld: true, heldUntilMs: clock.now() + 1800 };
    courier.gather();
    const pending = Array.from({ length: count }, (_, index) =>
      courier.deliver({ connectionId: ids[index] ?? `line${index}`, texts }, lease),
    );
    courier.dispatch();
    await clock.advance(state.fault === 'slow' ? 2100 : 50);
    const deliveries = await Promise.all(pending);
    return {
      byMaster: posts.filter((place) => place === 'master').length,
      bySenders: posts.filter((place) => place === 'sender').length,
      failed: deliveries.filter((delivery) => delivery === 'failed').length,
      consignments: [...consignments],
      deliveries,
    };
  }
  const warm = () => frame(50).then(() => frame(50));
  return { clock, state, warnings, frame, warm };
}

describe('a courier', () => {
  it('posts a small frame itself, and a long view in any frame', async () => {
    const { frame, warm } = rig();
    await warm();
    expect(await frame(32)).toMatchObject({ byMaster: 32, consignments: [] });
    expect(await frame(40, [], ['a', 'b', 'c'])).toMatchObject({ byMaster: 120, consignments: [] });
    expect(await frame(33)).toMatchObject({ bySenders: 33, consignments: [17, 16] });
  });

  it('lets no view wait for a cold sender, also after a long rest', async () => {
    const { frame, clock } = rig();
    expect(await frame(50)).toMatchObject({ byMaster: 50, consignments: [0] });
    expect(await frame(50)).toMatchObject({ byMaster: 25, bySenders: 25, consignments: [25, 0] });
    expect(await frame(50)).toMatchObject({ byMaster: 0, bySenders: 50, consignments: [25, 25] });
    await clock.advance(5 * 60_000);
    expect(await frame(50)).toMatchObject({ byMaster: 50, consignments: [0] });
  });

  it("gives each parcel its own fate, and logs a failure's cause", async () => {
    const { frame, warm, warnings } = rig();
    await warm();
    const { deliveries } = await frame(50, ['open', 'closed', 'broken']);
    expect(deliveries.slice(0, 4)).toEqual(['sent', 'gone', 'failed', 'sent']);
    expect(warnings).toEqual([['Could not post through a sender.', { cause: 'Forbidden' }]]);
    expect(await frame(50)).toMatchObject({ bySenders: 50 });
  });

  it('posts what Lambda throttles', async () => {
    const { frame, warm, state } = rig();
    await warm();
    state.fault = 'throttled';
    expect(await frame(50)).toMatchObject({ byMaster: 50, bySenders: 0, failed: 0 });
  });

  it('keeps to its share of the quota', async () => {
    const { frame, warm } = rig({ invokesPerSecond: 1000, concurrentInvokes: 1 });
    await warm();
    expect(await frame(50)).toMatchObject({ byMaster: 25, consignments: [25] });
  });

  it.each(['crashed', 'forbidden', 'slow'] as const)(
    'posts nothing twice or past the lease if a sender is %s, and does without for a while',
    async (fault) => {
      const { frame, warm, state, clock } = rig();
      await warm();
      state.fault = fault;
      expect(await frame(50)).toMatchObject({ byMaster: 0, bySenders: 0, failed: 50 });
      delete state.fault;
      expect(await frame(50)).toMatchObject({ byMaster: 50, consignments: [] });
      await clock.advance(5000);
      await warm();
      expect(await frame(50)).toMatchObject({ bySenders: 50 });
    },
  );
});
