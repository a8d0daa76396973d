import { MapError } from './map-error.ts';

/** A line of a text file that holds more than white space. */
export interface Line {
  /** Counted from 1, as an editor shows it. */
  readonly number: number;
  /** Without its trailing white space. */
  readonly text: string;
}

/** Decodes a text file, however it was saved, into its lines that are not blank. */
export function readLines(file: string, bytes: Uint8Array): Line[] {
  const text = new TextDecoder(detectEncoding(bytes)).decode(bytes);
  if (text.includes('\0')) {
    throw new MapError(file, undefined, 'this is not a text file. Save it as UTF-8 text.');
  }
  return (
    text
      // Text copied from a web page keeps its spacing with no-break spaces.
      .replaceAll('\u00a0', ' ')
      // The DOS end-of-file mark, and byte-order marks left by saving twice.
      .replaceAll('\u001a', '')
      .replaceAll('\ufeff', '')
      .split(/\r\r\n|\r\n|\r|\n/)
      .map((line, index) => ({ number: index + 1, text: line.trimEnd() }))
      .filter((line) => line.text !== '')
  );
}

/** Maps are mostly ASCII, so UTF-16 with no byte-order mark shows as a zero beside each letter. */
function detectEncoding([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || second === 0) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || first === 0) return 'utf-16be';
  return 'utf-8';
}
