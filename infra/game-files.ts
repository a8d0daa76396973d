import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** A game's three entries, kept apart so that each is bundled only where it runs. */
export interface GameFiles {
  readonly rules: string;
  /** Absent from a game that has no tasks. */
  readonly ai: string | undefined;
  readonly draw: string;
  /** The picture on its card, if it has one. */
  readonly cover?: string | undefined;
}

export function findGameFiles(folder: string): GameFiles {
  if (!existsSync(folder)) {
    throw new Error(`There is no game folder ${folder}. Correct "games" in the config.`);
  }
  const rules = join(folder, 'rules.ts');
  const ai = join(folder, 'ai.ts');
  const draw = join(folder, 'draw.ts');
  const cover = join(folder, 'cover.svg');
  const missing = [rules, draw].find((file) => !existsSync(file));
  if (missing) throw new Error(`There is no ${missing}. A game needs a rules.ts and a draw.ts.`);
  return {
    rules,
    draw,
    ai: existsSync(ai) ? ai : undefined,
    cover: existsSync(cover) ? cover : undefined,
  };
}
