import { CodecError } from './codec-error.ts';

// Node's and the browser's own base64 share no fast interface, and `atob` forgives stray text.
const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const VALUES = Int8Array.from({ length: 128 }, (_, code) =>
  ALPHABET.indexOf(String.fromCharCode(code)),
);
const ascii = new TextDecoder();

/** Base64 with no padding. */
export function toBase64(bytes: Uint8Array): string {
  const letters = new Uint8Array(Math.ceil((bytes.length * 4) / 3));
  for (let index = 0; index < letters.length; index++) {
    const bit = index * 6;
    const pair = ((bytes[bit >> 3] ?? 0) << 8) | (bytes[(bit >> 3) + 1] ?? 0);
    letters[index] = ALPHABET.charCodeAt((pair >> (10 - (bit & 7))) & 63);
  }
  return ascii.decode(letters);
}

/** Takes only what {@link toBase64} gives, so that no two texts stand for the same bytes. */
export function fromBase64(text: string): Uint8Array {
  const bytes = new Uint8Array(Math.floor((text.length * 3) / 4));
  let length = 0;
  let waiting = 0;
  let waitingBits = 0;
  for (let index = 0; index < text.length; index++) {
    const value = VALUES[text.charCodeAt(index)] ?? -1;
    if (value < 0) throw new CodecError('the text is not base64');
    waiting = (waiting << 6) | value;
    waitingBits += 6;
    if (waitingBits < 8) continue;
    waitingBits -= 8;
    bytes[length++] = waiting >>> waitingBits;
  }
  const leftOver = waiting & ((1 << waitingBits) - 1);
  if (waitingBits === 6 || leftOver !== 0) throw new CodecError('the text is not base64');
  return bytes;
}
