import { Vec, type ReadonlyVec } from 'ghostloop';
import { middleOf } from './floor.ts';
import { stride } from './history.ts';
import { FADE_FRAMES, FRAME_RATE, GONE_FRAMES, SIGHT, STILL } from './measures.ts';
import { fire, type Range } from './shots.ts';
import { PERSONALITIES, type ArenaRoom, type Fighter, type Personality } from './state.ts';

const PLAYER_ENTRY_SHIELD_FRAMES = 3 * FRAME_RATE;

/** Longer than the history, so no shot is judged against where a bot was before it returned. */
const BOT_ENTRY_SHIELD_FRAMES = 12;
const ENTRY_TRIES = 8;

export function personalityOf(seat: number): Personality {
  return PERSONALITIES[seat % PERSONALITIES.length] ?? 'brawler';
}

export function newFighter(room: ArenaRoom, seat: number): Fighter {
  const isBot = room.seats.get(seat)?.isBot === true;
  const { x, y } = entryAwayFrom(room, undefined);
  return {
    x,
    y,
    kind: isBot ? personalityOf(seat) : 'player',
    move: STILL,
    aim: 0,
    wounds: 0,
    hitsTaken: 0,
    power: 'none',
    trail: 0,
    past: { x, y },
    isFiring: false,
    viewAge: 0,
    reloadFrames: 0,
    shotSerial: 0,
    shieldFrames: isBot ? BOT_ENTRY_SHIELD_FRAMES : PLAYER_ENTRY_SHIELD_FRAMES,
    powerFrames: 0,
    goneFrames: 0,
    score: 0,
    hitsLanded: 0,
    takedowns: 0,
    rank: room.state.fighters.size + 1,
  };
}

export function isInPlay({ goneFrames }: Fighter): boolean {
  return goneFrames === 0;
}

export function isVisible({ goneFrames }: Fighter): boolean {
  return goneFrames === 0 || goneFrames > GONE_FRAMES - FADE_FRAMES;
}

/** A frame of a fighter in play, on the master and on its own phone. */
export function act(range: Range, fighter: Fighter, seat: number): void {
  fire(range, fighter, seat);
  stride(range.grid, fighter);
  if (fighter.reloadFrames > 0) fighter.reloadFrames--;
  if (fighter.shieldFrames > 0) fighter.shieldFrames--;
  if (fighter.powerFrames > 0 && --fighter.powerFrames === 0) fighter.power = 'none';
}

export function standDown(fighter: Fighter): void {
  fighter.move = STILL;
  fighter.isFiring = false;
}

export function vanish(bot: Fighter): void {
  standDown(bot);
  bot.goneFrames = GONE_FRAMES;
  bot.power = 'none';
  bot.powerFrames = 0;
}

/** A frame of a vanished bot. */
export function awaitReturn(room: ArenaRoom, bot: Fighter): void {
  if (--bot.goneFrames > 0) return;
  bot.past = entryAwayFrom(room, bot);
  bot.x = bot.past.x;
  bot.y = bot.past.y;
  bot.trail = 0;
  bot.wounds = 0;
  bot.shieldFrames = BOT_ENTRY_SHIELD_FRAMES;
}

/** Out of sight of `place`, unless the map is so small that a few tries find nowhere. */
function entryAwayFrom({ world, random }: ArenaRoom, place: ReadonlyVec | undefined): Vec {
  for (let tries = 1; ; tries++) {
    const entry = middleOf(world.grid, random.pick(world.cells));
    if (!place || tries === ENTRY_TRIES || !Vec.isWithin(entry, place, SIGHT)) return entry;
  }
}
