import { describe, expect, it } from 'vitest';
import { sendChat } from '../../../engine/contracts/api/chat.ts';
import {
  dismissInvitation,
  inviteFriend,
  listContacts,
  listInvitations,
  listRoomContacts,
} from '../../../engine/contracts/api/friends.ts';
import { stopRoom } from '../../../functions/services/lobby/room-control.ts';
import { socialData } from '../../../functions/services/social/personal-data.ts';
import { act, befriend, codeOf, standings, townWith, type Person } from './people.ts';

async function pair() {
  const town = townWith();
  return { ...town, ann: await town.person(), bob: await town.person() };
}

describe('two users', () => {
  const DEEDS = ['request', 'accept', 'remove', 'block', 'unblock'] as const;

  it.each([
    ['ann request', 'sent/received'],
    ['ann request, ann request, bob accept, bob accept', 'friend/friend'],
    ['ann request, bob request', 'friend/friend'],
    ['ann request, ann accept', 'sent/received'],
    ['ann request, bob remove', 'none/none'],
    ['ann request, ann remove, bob accept', 'none/none'],
    ['ann request, bob accept, bob remove', 'none/none'],
    ['ann request, bob accept, ann block', 'blocked/none'],
    ['ann request, bob accept, ann block, ann unblock', 'none/none'],
    ['ann request, bob accept, ann unblock', 'friend/friend'],
    ['ann block, bob request, ann accept, ann request', 'blocked/sent'],
    ['ann block, bob request, ann unblock', 'none/none'],
    ['ann block, bob remove, bob unblock, ann remove', 'blocked/none'],
    ['ann block, bob block, bob unblock', 'blocked/none'],
  ])('after "%s" stand as %s', async (steps, expected) => {
    const { ann, bob } = await pair();
    for (const step of steps.split(', ')) {
      const [by, other] = step.startsWith('ann') ? [ann, bob] : [bob, ann];
      for (const deed of DEEDS) if (step.slice(4) === deed) await act(by, deed, other);
    }
    expect(await standings(ann, bob)).toBe(expected);
  });

  it('are refused what makes no sense', async () => {
    const { ann, bob } = await pair();
    expect(await act(ann, 'request', ann)).toBe('not-yourself');
    expect(await act(ann, 'request', { userId: 'nobody' })).toBe('no-such-user');
    expect(await act(ann, 'block', { userId: 'nobody' })).toBe('no-such-user');
    expect(await act(ann, 'accept', bob)).toBe('no-such-request');
    await act(ann, 'block', bob);
    expect(await act(ann, 'request', bob)).toBe('blocked');
  });
});

describe('bounds', () => {
  it.each([
    ['request', 20, 'too-many-requests'],
    ['block', 200, 'too-many-blocks'],
  ] as const)('allow %s %i times', async (deed, most, code) => {
    const { world, ann, bob, person } = await pair();
    for (let count = 0; count < most; count++) {
      expect(await act(ann, deed, await person())).not.toMatch(/too-many/);
      world.clock.spend(3_600_000);
    }
    expect(await act(ann, deed, bob)).toBe(code);
  });

  it('allow 50 requests to one user, and 100 friends, in pages', async () => {
    const { world, ann, bob, person } = await pair();
    for (let batch = 0; batch < 2; batch++) {
      const askers = await Promise.all(Array.from({ length: 50 }, person));
      for (const asker of askers) expect(await act(asker, 'request', ann)).toBe('sent');
      expect(await act(bob, 'request', ann)).toBe('too-many-requests');
      for (const asker of askers) {
        world.clock.spend(60_000);
        await act(ann, 'accept', asker);
      }
    }
    expect(await act(ann, 'request', bob)).toBe('too-many-friends');
    await act(bob, 'request', ann);
    expect(await act(ann, 'accept', bob)).toBe('too-many-friends');
    const first = await ann.client.call(listContacts, { limit: 60 });
    const second = await ann.client.call(listContacts, { limit: 60, cursor: first.next });
    expect(new Set([...first.items, ...second.items].map(({ userId }) => userId)).size).toBe(100);
    expect([second.items.length, second.next]).toEqual([40, undefined]);
  });

  it('allow 20 changes a minute', async () => {
    const { world, ann, bob } = await pair();
    for (let count = 0; count < 20; count++) expect(await act(ann, 'remove', bob)).toBe('none');
    expect(await act(ann, 'request', bob)).toBe('too-many-changes');
    world.clock.spend(60_000);
    expect(await act(ann, 'request', bob)).toBe('sent');
  });
});

describe('who is playing', () => {
  it('is told to friends alone, without the room', async () => {
    const { world, ann, bob, enter } = await pair();
    const { page } = await enter(bob, 'secret-room');
    await act(ann, 'request', bob);
    const sent = await ann.client.call(listContacts, { relation: 'sent' });
    expect(sent.items).toMatchObject([{ playing: [] }]);
    await act(bob, 'accept', ann);
    const friends = await ann.client.call(listContacts, {});
    expect(friends.items).toMatchObject([{ userId: bob.userId, playing: ['ledger'] }]);
    expect(JSON.stringify(friends)).not.toContain('secret-room');
    page.close();
    await world.clock.advance(1000);
    expect((await ann.client.call(listContacts, {})).items).toMatchObject([{ playing: [] }]);
  });

  it('in a room is told to its members alone', async () => {
    const { ann, bob, enter } = await pair();
    await enter(bob, 'den');
    const ask = () => ann.client.call(listRoomContacts, { roomId: 'den' });
    expect(await ask().catch(codeOf)).toBe('not-in-room');
    await enter(ann, 'den');
    expect((await ask()).items).toMatchObject([{ userId: bob.userId, relation: 'none' }]);
  });
});

const invite = (by: Person, { userId }: Person, roomId = 'den') =>
  by.client.call(inviteFriend, { roomId, userId }).then(() => 'invited', codeOf);
const invitedTo = async ({ client }: Person) =>
  (await client.call(listInvitations, {})).items.map(({ roomId }) => roomId);

async function invited() {
  const town = await pair();
  await befriend(town.ann, town.bob);
  const { page } = await town.enter(town.ann, 'den');
  expect(await invite(town.ann, town.bob)).toBe('invited');
  expect(await invitedTo(town.bob)).toEqual(['den']);
  return { ...town, page };
}

describe('an invitation', () => {
  it("reaches the friend's socket, and no other in their room", async () => {
    const { world, ann, bob, person, enter } = await invited();
    const friend = await enter(bob, 'hall');
    const bystander = await enter(await person(), 'hall');
    await invite(ann, bob);
    await world.clock.advance(500);
    const body = { userId: ann.userId, roomId: 'den', game: 'ledger' };
    expect(friend.news).toMatchObject([{ topic: 'invitation', body }]);
    expect(bystander.news).toEqual([]);
    expect(await invitedTo(bob)).toEqual(['den']);
  });

  it.each<[string, (town: Awaited<ReturnType<typeof invited>>) => unknown]>([
    ['after ten minutes', ({ world }) => world.clock.spend(600_000)],
    [
      'when dismissed',
      ({ ann, bob }) => bob.client.call(dismissInvitation, { userId: ann.userId }),
    ],
    ['on a block', ({ ann, bob }) => act(bob, 'block', ann)],
    [
      'with its room',
      ({ world }) => stopRoom(world.instantPlatform(), 'den').then(() => world.clock.advance(2000)),
    ],
  ])('ends %s', async (_, end) => {
    const town = await invited();
    await end(town);
    expect(await invitedTo(town.bob)).toEqual([]);
  });

  it('needs a seat and a friend, and is limited in rate', async () => {
    const { ann, bob, person } = await invited();
    expect(await invite(bob, ann)).toBe('not-in-room');
    expect(await invite(ann, await person())).toBe('not-friends');
    for (let count = 1; count < 10; count++) expect(await invite(ann, bob)).toBe('invited');
    expect(await invite(ann, bob)).toBe('too-many-invitations');
    await act(bob, 'block', ann);
    expect(await invite(ann, bob)).toBe('not-friends');
  });
});

it("exports a user's social data without who blocks them, and erases it", async () => {
  const { world, ann, bob, person } = await invited();
  const platform = world.instantPlatform();
  await act(await person(), 'block', ann);
  await ann.client.call(sendChat, { roomId: 'den', text: 'hello' });
  expect(await socialData.export(platform, ann.userId)).toMatchObject({
    contacts: [{ userId: bob.userId, relation: 'friend' }],
    chat: [{ roomId: 'den', text: 'hello' }],
  });
  await socialData.erase(platform, ann.userId);
  expect(await standings(ann, bob)).toBe('none/none');
  expect([...world.table.scan('chat'), ...world.table.scan('invitations')]).toEqual([]);
});
