import { defineGame, saveFormat, t } from 'ghostloop';
import { createTestRoom } from 'ghostloop/testing';
import { describe, expect, it } from 'vitest';
import { canPlayOffline } from '../../engine/game/solo.ts';

const time = t.int({ min: 0 });

const bells = defineGame({
  id: 'bells',
  players: { min: 1, max: 1 },
  frameRate: 30,
  state: t.struct({ due: t.list(time), rung: t.list(time), everyMs: time }),
  setup: () => ({ due: [], rung: [], everyMs: 0 }),
  commands: {
    ring: {
      from: 'system',
      args: time,
      isValid: (_room, _by, atMs) => atMs !== 13 || 'Unlucky.',
      execute({ state }, _by, atMs) {
        state.due = state.due.filter((each) => each !== atMs);
        state.rung.push(atMs);
        if (state.everyMs > 0) state.due.push(atMs + state.everyMs);
      },
    },
    listen: { from: 'player', args: t.bool(), execute: ({ state }) => void state.rung.push(0) },
  },
  timers: ({ state }) => state.due.map((atMs) => ({ atMs, name: 'ring' as const, args: atMs })),
  step() {},
});

function roomOf(changes = {}) {
  const room = createTestRoom({ ...bells, ...changes }, { timeMs: 1000 });
  room.join();
  room.advance();
  return room;
}

describe("a room's time", () => {
  it('keeps to its frames with no drift, at a rate that does not divide a second', () => {
    const room = roomOf();
    room.advance(3000);
    expect(room.timeMs).toBe(101_000);
  });

  it('stands still between the wakings of a room that sleeps, and never goes back', () => {
    const room = roomOf({ sleeps: () => true });
    room.advance(100);
    room.pass(500);
    expect(room.timeMs).toBe(1500);
    expect(() => room.pass(-1)).toThrow('Time only goes forward');
  });
});

describe('timers', () => {
  it("run in order of time, before the frame's commands, and not early", () => {
    const room = roomOf();
    room.state.due = [5000, 9001, 2000, 9000];
    room.send(0, 'listen', true);
    room.pass(8000);
    expect(room.state).toMatchObject({ rung: [2000, 5000, 9000, 0], due: [9001] });
  });

  it('that set each other catch up, 1,024 on a frame', () => {
    const room = roomOf({ sleeps: () => true });
    Object.assign(room.state, { due: [1010], everyMs: 10 });
    room.pass(15_000);
    expect(room.state.rung).toHaveLength(1024);
    room.advance();
    expect(room.state.rung).toHaveLength(1500);
  });

  it('cannot be sent by a player, and are a fault if they are refused', () => {
    const room = roomOf();
    room.send(0, 'ring', 5);
    room.advance();
    expect(room.refusals).toEqual(['A player may not send "ring".']);
    room.state.due = [13];
    expect(() => room.advance()).toThrow(/timer "ring" was refused.*Unlucky/);
  });
});

describe('a save format', () => {
  const first = saveFormat(t.int());

  it('refuses a save of a later version', () => {
    const packed = first.migratedTo(t.string(), String).pack('7');
    expect(() => first.open(packed)).toThrow('It has version 2, and the game knows 1');
  });

  it('keeps a game from being played offline, and is needed for a save in a test room', () => {
    const save = { format: first, load() {}, of: () => 0, unload() {} };
    expect([canPlayOffline(bells), canPlayOffline({ ...bells, save })]).toEqual([true, false]);
    expect(() => createTestRoom(bells).join(1)).toThrow('"bells" keeps no saves');
  });
});
