import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import * as v from 'valibot';
import { ProjectError, type Mistake } from '../mistakes.ts';

const esbuildLocation = v.object({
  file: v.string(),
  line: v.number(),
  column: v.number(),
  lineText: v.string(),
  suggestion: v.string(),
});
const esbuildMessage = v.object({ text: v.string(), location: v.nullable(esbuildLocation) });
const viteMessage = v.object({
  message: v.string(),
  id: v.optional(v.string()),
  loc: v.optional(v.object({ file: v.optional(v.string()), line: v.number(), column: v.number() })),
});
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

function fromVite({ message, id, loc }: v.InferOutput<typeof viteMessage>): Mistake {
  // Its own excerpt follows the first line, and is of the code with the types removed.
  const [summary = ''] = stripVTControlCharacters(message).trim().split('\n');
  const text = summary.replace(/^\[\w+\] (Error: )?/, '');
  const file = loc?.file ?? id;
  return file === undefined ? { message: text } : { file, message: text };
}
