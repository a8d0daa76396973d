import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

let compiled: Promise<string> | undefined;

/** The runtime as one plain script, so that a thread starts without a TypeScript loader. */
export function runtimeSource(): Promise<string> {
  compiled ??= build({
    // With no extension, since an installed copy has JavaScript here.
    entryPoints: [fileURLToPath(new URL('runtime/main', import.meta.url))],
    bundle: true,
    platform: 'node',
    // A script's top-level names would otherwise become globals of the function's code.
    format: 'iife',
    target: 'node20',
    write: false,
  }).then(({ outputFiles }) => outputFiles.map(({ text }) => text).join(''));
  return compiled;
}
