import { checkSync, createTestRoom } from 'ghostloop/testing';
import { expect, it } from 'vitest';
import ai from '../game/ai.ts';
import rules, { FRAMES } from '../game/rules.ts';

/** A room with one bear in the middle, and the pot and one bee in opposite corners. */
function meadow(honey: number) {
  const room = createTestRoom(rules, { ai });
  const seat = room.join();
  room.advance();
  room.state.bears.set(seat, { at: { x: 75, y: 75 }, goal: { x: 75, y: 75 }, honey });
  room.state.pot = { x: 140, y: 140 };
  room.state.bees = [{ x: 0, y: 0 }];
  return { room, seat };
}

it('gives honey to a bear that walks to the pot', () => {
  const { room, seat } = meadow(0);
  room.send(seat, 'walk', room.state.pot);
  room.advance(30);
  expect(room.scene(seat).view.bears.get(seat)?.honey).toBe(1);
});

it('takes half from a bear that waits for the bees', () => {
  const { room, seat } = meadow(8);
  room.advance(60);
  expect(room.state.bears.get(seat)?.honey).toBe(4);
});

it('ends after a minute', () => {
  const { room } = meadow(0);
  room.advance(FRAMES);
  expect(room.isEnded).toBe(true);
});

it('plays the same way twice, as recovery and replays need', () => {
  expect(checkSync(rules, { ai }).tasks).toBeGreaterThan(0);
});
