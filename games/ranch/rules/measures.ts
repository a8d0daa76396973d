const SECOND_MS = 1000;
const MINUTE_MS = 60 * SECOND_MS;
const HOUR_MS = 60 * MINUTE_MS;

export const FRAME_RATE = 10;
export const FRAME_MS = SECOND_MS / FRAME_RATE;
export const MARKET_SEATS = 4;

/** Belly, mood, health and growth are each told as a whole number up to this. */
export const FULL = 100;

/** From full to empty. */
export const BELLY_MS = 12 * HOUR_MS;
export const MOOD_MS = 8 * HOUR_MS;
/** From an empty belly to a seed. */
export const STARVING_MS = 24 * HOUR_MS;
/** From no health to full. */
export const HEALING_MS = 30 * MINUTE_MS;
export const GROWING_MS = 10 * MINUTE_MS;

export const BIRTH_MS = 30 * SECOND_MS;
export const REBIRTH_MS = 15 * MINUTE_MS;
export const REST_MS = { training: MINUTE_MS, breeding: 10 * MINUTE_MS };

export const PLOTS = 4;
export const HERD_SIZE = 6;
export const MOST_TRAINING = 10;
export const MOST_PRODUCE = 99;
export const MOST_COINS = 999_999;
export const FIRST_COINS = 50;
export const SEED_PRICE = 60;

export const CROP_NAMES = ['radish', 'sweetpea', 'pumpkin', 'mint'] as const;

export type Crop = (typeof CROP_NAMES)[number];

interface CropFacts {
  readonly ripeningMs: number;
  /** What eating one adds, out of {@link FULL}. */
  readonly belly: number;
  readonly mood: number;
  /** What the stall pays. It sells at three times that. */
  readonly price: number;
}

export const CROPS: Readonly<Record<Crop, CropFacts>> = {
  radish: { ripeningMs: 30 * SECOND_MS, belly: 15, mood: 0, price: 1 },
  sweetpea: { ripeningMs: 2 * MINUTE_MS, belly: 10, mood: 40, price: 3 },
  pumpkin: { ripeningMs: 10 * MINUTE_MS, belly: 60, mood: 10, price: 8 },
  /** Medicine, and no food. */
  mint: { ripeningMs: 4 * MINUTE_MS, belly: 0, mood: 0, price: 4 },
};

export const HARVEST = 2;
export const STALL_MARKUP = 3;

/** The market's square, in hundredths of a tile. */
export const TILE = 100;
export const SQUARE = { width: 9 * TILE, height: 12 * TILE };
export const GATE = { x: 450, y: 1100 };
export const STALL = { x: 450, y: 200 };
export const RING = { x: 450, y: 620, radius: 190 };
/** A frame's walk. */
export const STRIDE = 25;

/** How long an offer, a challenge, the choice of moves and a fight's result each stand. */
export const STANDS_MS = {
  offer: MINUTE_MS,
  asked: 30 * SECOND_MS,
  choosing: MINUTE_MS,
  shown: 12 * SECOND_MS,
};

export const WEEK_MS = 7 * 24 * HOUR_MS;
