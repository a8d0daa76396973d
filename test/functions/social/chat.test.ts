import { describe, expect, it } from 'vitest';
import { listChat, sendChat } from '../../../engine/contracts/api/chat.ts';
import { joinRoom } from '../../../engine/contracts/api/lobby.ts';
import { Chat, type Match } from '../../../web-client/sdk/index.ts';
import { act, codeOf, townWith, type Person } from './people.ts';

const roomId = 'den';
const say = ({ client }: Person, text: string) =>
  client.call(sendChat, { roomId, text }).then((line) => line.text, codeOf);
const read = async ({ client }: Person) =>
  (await client.call(listChat, { roomId })).items.map(({ text }) => text);

async function room() {
  const town = townWith();
  const [ann, bob] = [await town.person(), await town.person()];
  const annIn = await town.enter(ann, roomId);
  function open({ client }: Person, match: Pick<Match, 'roomId' | 'status' | 'on'>) {
    const seen = { lines: new Array<string>(), heard: new Array<string>() };
    const chat = new Chat(
      client,
      match,
      ({ lines, heard }) => {
        seen.lines = lines.map(({ text }) => text);
        seen.heard.push(...heard.map(({ text }) => text));
      },
      town.world.clock,
    );
    return { chat, seen };
  }
  return { ...town, ann, bob, annIn, open };
}

describe('a line of chat', () => {
  it('keeps any script and any markup as text, and refuses controls', async () => {
    const { ann } = await room();
    const kept = ['<img src=x> &amp;', 'می\u200Cخواهم', '你好', '👩\u200D🚀', 'x'.repeat(280)];
    for (const text of kept) expect(await say(ann, text)).toBe(text);
    const refused = ['', ' ', '\u200B\u3164', 'a\nb', 'a\0', 'a\u202Eb', 'a\u2028b', '\uD800'];
    for (const text of [...refused, 'x'.repeat(281)])
      expect(await say(ann, text)).toBe('bad-request');
    expect((await read(ann)).sort()).toEqual(kept.sort());
  });

  it('is for members alone', async () => {
    const { bob } = await room();
    expect(await say(bob, 'hi')).toBe('not-in-room');
    expect(await read(bob).catch(codeOf)).toBe('not-in-room');
  });

  it('is limited to 20 a minute, and kept for an hour', async () => {
    const { world, ann } = await room();
    for (let count = 0; count < 20; count++) expect(await say(ann, 'old')).toBe('old');
    expect(await say(ann, 'old')).toBe('too-many-lines');
    world.clock.spend(60_000);
    await say(ann, 'new');
    world.clock.spend(59 * 60_000);
    expect(await ann.client.call(listChat, { roomId })).toMatchObject({ items: [{ text: 'new' }] });
  });

  it('does not reach one who has blocked its speaker', async () => {
    const { world, ann, bob, annIn, person, enter } = await room();
    const bobIn = await enter(bob, roomId);
    const otherIn = await enter(await person(), roomId);
    await act(ann, 'block', bob);
    await say(bob, 'boo');
    await world.clock.advance(500);
    expect([annIn, bobIn, otherIn].map(({ news }) => news.length)).toEqual([0, 1, 1]);
    expect([await read(ann), await read(bob)]).toEqual([[], ['boo']]);
  });
});

describe("the SDK's chat", () => {
  it("merges history, news and the player's own lines, each once", async () => {
    const { world, ann, bob, enter, open } = await room();
    await say(ann, 'before');
    const { match } = await enter(bob, roomId);
    const { chat, seen } = open(bob, match);
    await world.clock.advance(100);
    await chat.say('mine');
    await world.clock.advance(100);
    await say(ann, 'pushed');
    await world.clock.advance(500);
    expect(seen.heard).toEqual(['pushed']);
    match.suspend();
    await world.clock.advance(500);
    await say(ann, 'missed');
    match.resume();
    await world.clock.advance(3000);
    expect(seen).toEqual({
      lines: ['before', 'mine', 'pushed', 'missed'],
      heard: ['pushed', 'missed'],
    });
    chat.forget(ann.userId);
    expect(seen.lines).toEqual(['mine']);
  });

  it('polls, over several pages, for a player with no socket, until it is closed', async () => {
    const { world, ann, bob, open } = await room();
    await bob.client.call(joinRoom, { roomId });
    const { chat, seen } = open(bob, { roomId, status: { name: 'playing' }, on: () => () => {} });
    await world.clock.advance(100);
    const texts = Array.from({ length: 30 }, (_, index) => `${index}`);
    for (const [index, text] of texts.entries()) {
      await say(index % 2 === 0 ? ann : bob, text);
      await world.clock.advance(2);
    }
    await world.clock.advance(3000);
    expect(seen.lines).toEqual(texts);
    chat.close();
    await say(ann, 'late');
    await world.clock.advance(4000);
    expect(seen.lines).toEqual(texts);
  });
});
