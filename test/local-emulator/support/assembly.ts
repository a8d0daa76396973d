import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { onTestFinished } from 'vitest';
import type { AssemblyLocation } from '../../../local-emulator/index.ts';
import type { Resources } from './resources.ts';

export interface StackParts {
  outputs?: Record<string, unknown>;
  /** Further files of the assembly, by path. */
  files?: Record<string, string>;
}

const bundles = new Map<string, Record<string, string>>();

export function scratchDirectory(): string {
  const directory = mkdtempSync(join(tmpdir(), 'emulator-test-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** Writes a cloud assembly, with each of the handlers that its template names as an asset. */
export function writeAssembly(resources: Resources, parts: StackParts = {}): AssemblyLocation {
  const assemblyDirectory = scratchDirectory();
  const outputs = Object.entries(parts.outputs ?? {}).map(([key, Value]) => [key, { Value }]);
  const template = JSON.stringify({ Resources: resources, Outputs: Object.fromEntries(outputs) });
  const handlers = ['probe', 'caller', 'routes'].filter((name) => template.includes(`${name}.zip`));
  const files = [{ 'Test.template.json': template }, ...handlers.map(bundle), parts.files ?? {}];
  for (const [path, text] of files.flatMap((each) => Object.entries(each))) {
    mkdirSync(dirname(join(assemblyDirectory, path)), { recursive: true });
    writeFileSync(join(assemblyDirectory, path), text);
  }
  return { assemblyDirectory, stackName: 'Test' };
}

function bundle(name: string): Record<string, string> {
  const known = bundles.get(name);
  if (known) return known;
  const { outputFiles } = buildSync({
    entryPoints: [fileURLToPath(new URL(`../handlers/${name}.js`, import.meta.url))],
    outfile: `/asset.${name}/index.js`,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    minify: true,
    sourcemap: name === 'probe',
    write: false,
  });
  const files = Object.fromEntries(outputFiles.map(({ path, text }) => [path, text]));
  bundles.set(name, files);
  return files;
}
