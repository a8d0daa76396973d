/** A map file that cannot be read. Its message gives the file, the line if there is one, and the fix. */
export class MapError extends Error {
  override readonly name = 'MapError';

  constructor(file: string, line: number | undefined, problem: string) {
    super(`${file}${line === undefined ? '' : `, line ${line}`}: ${problem}`);
  }
}

/** Names a character so that an invisible one can be found too. */
export function describeCharacter(text: string, index: number): string {
  const code = text.codePointAt(index) ?? 0;
  if (code === 0x09) return 'a tab';
  if (code === 0x20) return 'a space';
  const character = String.fromCodePoint(code);
  const visible = /[\p{L}\p{N}\p{P}\p{S}]/u.test(character);
  return visible ? `"${character}"` : `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
}
