import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import * as v from 'valibot';
import { ProjectError, readSource, type Mistake } from '../mistakes.ts';

const esbuildLocation = v.object({
  file: v.string(),
  line: v.number(),
  column: v.number(),
  lineText: v.string(),
  suggestion: v.string(),
});
const esbuildMessage = v.object({ text: v.string(), location: v.nullable(esbuildLocation) });
const viteMessage = v.object({ message: v.string(), id: v.optional(v.string()) });
const buildFailure = v.object({
  errors: v.pipe(v.array(v.union([esbuildMessage, viteMessage])), v.nonEmpty()),
});

/** What esbuild or Vite threw, as mistakes with their lines. Any other error stays as it is. */
export function explainBuildError(error: unknown, workingDirectory: string): unknown {
  const failure = v.safeParse(buildFailure, error);
  if (!failure.success) return error;
  return new ProjectError(
    failure.output.errors.map((each) =>
      'text' in each ? fromEsbuild(each, workingDirectory) : fromVite(each),
    ),
  );
}

function fromEsbuild(
  { text, location }: v.InferOutput<typeof esbuildMessage>,
  workingDirectory: string,
): Mistake {
  // The loader's stand-ins for the public entries go by the names that a game imports.
  const message = text.replace('"public-entry:', '"');
  if (location === null) return { message };
  const { file, line, column, lineText, suggestion } = location;
  const isName = suggestion !== '' && text.startsWith('No matching export');
  return {
    file: resolve(workingDirectory, file),
    line,
    // esbuild counts bytes.
    column: Buffer.from(lineText).subarray(0, column).toString().length + 1,
    lineText,
    message: isName ? `${message}. Did you mean ${suggestion}?` : message,
  };
}

function fromVite({ message, id }: v.InferOutput<typeof viteMessage>): Mistake {
  const [summary = ''] = stripVTControlCharacters(message).trim().split('\n');
  const [, specifier, importer] = /failed to resolve import "(.+)" from "(.+)"/.exec(summary) ?? [];
  if (specifier !== undefined && importer !== undefined) {
    const text = `Could not resolve "${specifier}". Install it, or correct its name.`;
    return atMention(importer, specifier, text);
  }
  const text = summary.replace(/^\[\w+\]:? (Error: )?/, '');
  if (id === undefined) return { message: text };
  const name = /^"(.+)" is not exported/.exec(text)?.[1];
  return name === undefined ? { file: id, message: text } : atMention(id, name, text);
}

/** Vite's own lines are those of the code with its types removed, so the import is looked up. */
function atMention(file: string, name: string, message: string): Mistake {
  const escaped = name.replaceAll(/[^\w]/g, '\\$&');
  const mention = new RegExp(`(?<![\\w$/.-])${escaped}(?![\\w$/-])`);
  for (const [index, lineText] of (readSource(file) ?? '').split(/\r?\n/).entries()) {
    const offset = /^\s*(\/\/|\/?\*)/.test(lineText) ? -1 : lineText.search(mention);
    if (offset >= 0) return { file, line: index + 1, column: offset + 1, lineText, message };
  }
  return { file, message };
}
