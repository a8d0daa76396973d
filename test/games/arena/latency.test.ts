import { Random, Vec } from 'ghostloop';
import { expect, test } from 'vitest';
import rules from '../../../games/arena/rules.ts';
import { placeAsSeen } from '../../../games/arena/rules/history.ts';
import { HISTORY_FRAMES, STILL } from '../../../games/arena/rules/measures.ts';
import { SHOT_FRAMES } from '../../../games/arena/rules/shots.ts';
import { viewSchema, type ArenaScene } from '../../../games/arena/rules/state.ts';
import { Predictor } from '../../../web-client/sdk/predictor.ts';
import { anyGame } from '../../bench/any-game.ts';
import { present } from '../chase/support.ts';
import { defaultMap, DOWN, fighterOf, put, start, tap, UP } from './support.ts';

type Sent = ConstructorParameters<typeof Predictor>[2];

/** What the SDK draws on `frame`, from a view and the commands that it lacks. */
function screen(base: ArenaScene, frame: number, commands: Sent = []) {
  const { view } = new Predictor(anyGame(rules), base, commands).at(frame);
  const isView = (value: unknown): value is ArenaScene['view'] => typeof value === 'object';
  if (!isView(view)) throw new Error('Expected a view.');
  return view;
}

test('the master knows exactly where the SDK drew a fighter, for every age of view', () => {
  const room = start({ map: defaultMap, players: 2 });
  const random = new Random(1);
  const scenes: ArenaScene[] = [];
  let misplaced = 0;
  for (let frame = 0; frame < 300; frame++) {
    if (random.chance(0.3)) room.send(1, 'move', { to: random.below(9) });
    const target = fighterOf(room, 1);
    Object.assign(fighterOf(room), { x: target.x, y: target.y });
    room.advance();
    scenes.unshift(room.scene(0));
    for (const [age, scene] of scenes.slice(0, HISTORY_FRAMES + 1).entries()) {
      const view = screen(scene, room.frame);
      const drawn = present(view.others.get(1));
      expect(view.age).toBe(age);
      expect(drawn).toMatchObject(placeAsSeen(room.world.grid, target, age));
      if (!Vec.equals(drawn, target)) misplaced++;
    }
  }
  expect(misplaced).toBeGreaterThan(500);
});

/** The target runs towards the line of fire, and turns about just as the trigger is pressed. */
function duel({ viewAge = 5, claimedAge = viewAge, lateFrames = 0 }: Record<string, number>) {
  const room = start({ players: 2 });
  put(room, 0, 2, 10);
  const target = put(room, 1, 4, 8, { move: DOWN });
  room.advance(9 - viewAge);
  const base = room.scene(0);
  room.advance(viewAge - 1);
  room.send(1, 'move', { to: UP });
  const frame = room.frame + 1;
  const command = { name: 'aim', args: { aim: 0, isFiring: true, viewAge } };
  const sent = [{ command, frame, number: 1, bytes: new Uint8Array(), sentAtMs: 0 }];
  const flies = (frames: number) => screen(base, frame + frames, sent).shots.size > 0;
  room.advance(lateFrames);
  tap(room, 0, 0, claimedAge, lateFrames);
  room.advance(SHOT_FRAMES);
  return { hitsOnScreen: flies(1) && !flies(2), hits: target.hitsTaken === 1 };
}

test("a shot that hits on the shooter's screen hits, and would miss as things stood", () => {
  expect(duel({})).toEqual({ hitsOnScreen: true, hits: true });
  expect(duel({ claimedAge: 0 })).toEqual({ hitsOnScreen: true, hits: false });
});

test('so does one whose trigger reaches the master late', () => {
  expect(duel({ lateFrames: 3 })).toEqual({ hitsOnScreen: true, hits: true });
});

test('no claim reaches further back than the history', () => {
  const room = start({ players: 2 });
  expect(() => tap(room, 0, 0, HISTORY_FRAMES + 1)).toThrow('viewAge');
  put(room, 0, 3, 10);
  const target = put(room, 1, 4, 10);
  room.send(1, 'move', { to: UP });
  room.advance(HISTORY_FRAMES);
  tap(room, 0, 0, HISTORY_FRAMES, 1000);
  room.advance(SHOT_FRAMES);
  expect(target.hitsTaken).toBe(0);
});

test('a phone predicts its own moves and shots as the master plays them, late or not', () => {
  const room = start({ map: defaultMap });
  room.state.pads = [];
  const random = new Random(2);
  for (let turn = 0; turn < 200; turn++) {
    const base = room.scene(0);
    const lateFrames = random.below(5);
    const move = { to: turn % 7 === 0 ? STILL : random.below(9) };
    const aim = { aim: random.below(64), isFiring: random.chance(0.7), viewAge: 2 };
    room.send(0, 'move', move, { lateFrames });
    room.send(0, 'aim', aim, { lateFrames });
    room.advance(4);
    const timing = {
      frame: base.frame + 1 - lateFrames,
      number: 1,
      bytes: new Uint8Array(),
      sentAtMs: 0,
    };
    const predicted = screen(base, room.frame, [
      { command: { name: 'move', args: move }, ...timing },
      { command: { name: 'aim', args: aim }, ...timing },
    ]);
    const { own, shots, framesLeft } = viewSchema.clone(room.scene(0).view);
    expect(predicted).toMatchObject({ own, framesLeft });
    for (const [key, shot] of predicted.shots)
      expect(shot).toEqual(shots.get(key) ?? room.state.shots.get(key));
  }
});
