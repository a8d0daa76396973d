/** A line of a text file that holds more than white space. */
export interface Line {
  /** Counted from 1, as an editor shows it. */
  readonly number: number;
  /** Without its trailing white space. */
  readonly text: string;
}

/** A text's lines that are not blank. */
export function linesOf(text: string): Line[] {
  return text
    .split('\n')
    .map((line, index) => ({ number: index + 1, text: line.trimEnd() }))
    .filter((line) => line.text !== '');
}
