import { readFileSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';
import { messageOf } from '../engine/errors.ts';

/** A place in a source file. Lines and columns count from 1, as an editor shows them. */
export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** Something wrong with a project. With no `file`, the message itself says where. */
export interface Mistake extends Partial<Place> {
  /** The cause and the fix. */
  readonly message: string;
  readonly lineText?: string | undefined;
  /** For a throw: the calls in the project's own files that led there, innermost first. */
  readonly callers?: readonly Place[];
}

const EXCERPT_CHARACTERS = 160;
const MAX_SHOWN = 50;

/** All that is wrong with a project. Its message lists them. */
export class ProjectError extends Error {
  readonly #mistakes: readonly Mistake[];

  constructor(mistakes: readonly Mistake[]) {
    // A file that several entries import fails each of them in the same way.
    const distinct = new Map(mistakes.map((mistake) => [formatMistake(mistake), mistake]));
    const texts = [...distinct.keys()].slice(0, MAX_SHOWN);
    if (distinct.size > MAX_SHOWN) texts.push(`And ${distinct.size - MAX_SHOWN} more.`);
    if (distinct.size > 1) texts.unshift(`The project has ${distinct.size} mistakes.`);
    super(texts.join('\n\n'));
    // `cdk synth` prints an uncaught error's stack and fields, which would bury the mistakes.
    this.stack = this.message;
    this.#mistakes = [...distinct.values()].slice(0, MAX_SHOWN);
  }

  get mistakes(): readonly Mistake[] {
    return this.#mistakes;
  }
}

export function mistakesIn(error: unknown): readonly Mistake[] {
  return error instanceof ProjectError ? error.mistakes : [{ message: messageOf(error) }];
}

/** In the form `file:line:column: message`, which terminals and editors make a link of. */
export function formatMistake(mistake: Mistake): string {
  const { file, message, callers = [] } = mistake;
  return [
    file === undefined ? message : `${formatPlace(mistake)}: ${message}`,
    ...excerptOf(mistake),
    ...callers.map((caller) => `  called from ${formatPlace(caller)}`),
  ].join('\n');
}

/** A file under the current folder goes by its path from there. */
export function formatPlace({ file = '', line, column }: Partial<Place>): string {
  const path = relative(process.cwd(), file);
  const shown = path.startsWith('..') || isAbsolute(path) ? file : path;
  return [shown, line, column].filter((part) => part !== undefined).join(':');
}

/** The part of a mistake's line that is worth showing, split at its column. */
export function splitLine({ lineText = '', column = 1 }: Mistake): [string, string] {
  const half = EXCERPT_CHARACTERS / 2;
  const before = lineText.slice(0, column - 1).trimStart();
  const after = lineText.slice(column - 1, column - 1 + half).trimEnd();
  return [before.slice(-half).replaceAll('\t', ' '), after];
}

function excerptOf(mistake: Mistake): string[] {
  if (mistake.lineText === undefined) return [];
  const [before, after] = splitLine(mistake);
  const margin = `  ${mistake.line} | `;
  return [margin + before + after, `${'| '.padStart(margin.length)}${' '.repeat(before.length)}^`];
}

/** What was thrown, placed at the innermost of `places`. */
export function thrownAt(
  message: string,
  [place, ...callers]: readonly Place[],
  textOf: (file: string) => string | undefined = readSource,
): Mistake {
  if (place === undefined) return { message };
  const lineText = textOf(place.file)?.split(/\r?\n/)[place.line - 1];
  return { ...place, message, lineText, callers };
}

/** `undefined` for a file that has gone since, as in the middle of a save. */
export function readSource(file: string): string | undefined {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return undefined;
  }
}
