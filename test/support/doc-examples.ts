import { readFileSync } from 'node:fs';

/** The program on a page of the manual whose first line is a comment with this file name. */
export function docExample(page: string, name: string) {
  const text = readFileSync(new URL(`../../docs/${page}`, import.meta.url), 'utf8');
  const blocks = [...text.matchAll(/^```ts\n(.*?)^```/gms)].map(([, code = '']) => code);
  const found = blocks.find((code) => code.startsWith(`// ${name}\n`));
  if (found === undefined) throw new Error(`docs/${page} has no program named ${name}.`);
  return found;
}
