// Stored saves are read by these schemas. Never edit one: add a version with `migratedTo`.
import { saveFormat, t, type Infer } from 'ghostloop';

const time = t.int({ min: 0 });
const count = t.int({ min: 0 });
const produce = t.int({ max: 99 });
const drill = t.int({ max: 10 });

const strandSchema = t.struct({
  shape: t.int({ max: 3 }),
  color: t.int({ max: 7 }),
  eyes: t.int({ max: 3 }),
  mouth: t.int({ max: 3 }),
  might: t.int({ max: 7 }),
  speed: t.int({ max: 7 }),
  wit: t.int({ max: 7 }),
});

/** Needs are kept as the moments when they run out, so they follow real time with nothing running. */
export const piplingSchema = t.struct({
  id: t.int({ max: 2 ** 48 - 1 }),
  generation: count,
  mother: strandSchema,
  father: strandSchema,
  training: t.struct({ might: drill, speed: drill, wit: drill }),
  wins: count,
  /** Only while it is a seed. */
  sproutsAtMs: t.optional(time),
  grownAtMs: time,
  fedUntilMs: time,
  cheeredUntilMs: time,
  healedAtMs: time,
  restedAtMs: time,
});

export const cropSchema = t.enum(['radish', 'sweetpea', 'pumpkin', 'mint']);

export const farmSchema = t.struct({
  coins: count,
  pantry: t.struct({ radish: produce, sweetpea: produce, pumpkin: produce, mint: produce }),
  plots: t.list(t.optional(t.struct({ crop: cropSchema, ripeAtMs: time })), { maxLength: 4 }),
  herd: t.list(piplingSchema, { maxLength: 6 }),
  /** Fights won against other players in that week. */
  season: t.struct({ week: count, wins: count }),
});

export const farmFormat = saveFormat(farmSchema);

export type Strand = Infer<typeof strandSchema>;
export type Pipling = Infer<typeof piplingSchema>;
export type Farm = Infer<typeof farmSchema>;
