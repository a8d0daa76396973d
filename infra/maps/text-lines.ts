import { readFileSync, statSync } from 'node:fs';
import { MAX_FILE_BYTES } from './limits.ts';
import { MapError } from './map-error.ts';

/** A line of a text file that holds more than white space. */
export interface Line {
  /** Counted from 1, as an editor shows it. */
  readonly number: number;
  /** Without its trailing white space. */
  readonly text: string;
}

/** Reads a text file into its lines that are not blank. */
export function readLines(file: string): Line[] {
  return readText(file, MAX_FILE_BYTES)
    .split('\n')
    .map((line, index) => ({ number: index + 1, text: line.trimEnd() }))
    .filter((line) => line.text !== '');
}

/** Reads a text file, however it was saved, with a line feed at the end of each line. */
export function readText(file: string, maxBytes: number): string {
  checkFile(file, maxBytes);
  const bytes = readFileSync(file);
  const text = new TextDecoder(detectEncoding(bytes))
    .decode(bytes)
    // Text copied from a web page keeps its spacing with no-break spaces.
    .replaceAll('\u00a0', ' ')
    // The DOS end-of-file mark, and byte-order marks left by saving twice.
    .replaceAll('\u001a', '')
    .replaceAll('\ufeff', '')
    .replaceAll(/\r\r\n|\r\n|\r/g, '\n');
  if (text.includes('\0')) {
    throw new MapError(file, undefined, 'this is not a text file. Save it as UTF-8 text.');
  }
  if (text.trim() === '') {
    throw new MapError(file, undefined, 'the file is empty. Save the map into it again.');
  }
  return text;
}

export function checkFile(file: string, maxBytes: number): void {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new MapError(file, undefined, 'there is no such map file. Check the path.');
  if (!stats.isFile()) throw new MapError(file, undefined, 'this is not a file. Name a map file.');
  if (stats.size > maxBytes) {
    const problem = `the file is too large, at over ${maxBytes / 2 ** 20} MB.`;
    throw new MapError(file, undefined, `${problem} Crop the map, or have Tiled compress it.`);
  }
}

/** Maps are mostly ASCII, so UTF-16 with no byte-order mark shows as a zero beside each letter. */
function detectEncoding([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || second === 0) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || first === 0) return 'utf-16be';
  return 'utf-8';
}
