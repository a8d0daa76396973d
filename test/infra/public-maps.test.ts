import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Tile } from '../../engine/world/grid-map.ts';
import { readMap } from '../../infra/maps/read-map.ts';
import { CHECKOUT } from './scratch.ts';

const FOLDER = process.env['GHOSTLOOP_PUBLIC_MAPS'] ?? join(CHECKOUT, '..', 'shared', 'maps');
const TABLE = join(FOLDER, 'expected.tsv');
const isPresent = existsSync(TABLE);

if (!isPresent) {
  process.stderr.write(`SKIPPED: the tests on public maps, since there is no ${TABLE}.\n`);
}

/** A row is: file, flags, then width, height and walls, or "refused" and a word of the message. */
function rows(): string[][] {
  const lines = readFileSync(TABLE, 'utf8').split('\n');
  return lines.filter((line) => /^\S+\.(map|txt|lay)\t/.test(line)).map((line) => line.split('\t'));
}

test.runIf(isPresent)('public maps have the size and walls that a separate reader counted', () => {
  const readable = rows().filter((row) => row[2] !== 'refused');
  expect(readable).not.toEqual([]);
  for (const [file = '', , ...expected] of readable) {
    const { width, height, tiles } = readMap(join(FOLDER, file));
    const walls = tiles.filter((tile) => tile === Tile.wall).length;
    expect([file, width, height, walls]).toEqual([file, ...expected.map(Number)]);
  }
});

test.runIf(isPresent)('public mazes in another legend are refused', () => {
  const refused = rows().filter((row) => row[2] === 'refused');
  expect(refused).not.toEqual([]);
  for (const [file = '', , , word] of refused) {
    expect(() => readMap(join(FOLDER, file))).toThrow(word);
  }
});
