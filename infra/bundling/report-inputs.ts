import { extname, resolve } from 'node:path';
import type { Plugin } from 'esbuild';

/** Told of a file or folder before it is read, whether or not it exists. */
export type OnInput = (path: string) => void;

const IMPLIED_ENDINGS = ['.ts', '.tsx', '.js', '.json', '/index.ts', '/index.js'];

export function isInstalled(file: string): boolean {
  return /[/\\]node_modules[/\\]/.test(file);
}

/** Reports what a build reads and what it looks for in vain, even if the build then fails. */
export function reportInputs(onInput: OnInput | undefined): Plugin {
  return {
    name: 'ghostloop:report-inputs',
    setup(bundler) {
      if (onInput === undefined) return;
      bundler.onResolve({ filter: /^\./ }, ({ path, resolveDir }) => {
        const file = resolve(resolveDir, path.replace(/\?.*/, ''));
        if (!isInstalled(file)) for (const each of candidatesFor(file)) onInput(each);
        return undefined;
      });
      bundler.onLoad({ filter: /./, namespace: 'file' }, ({ path }) => {
        if (!isInstalled(path)) onInput(path);
        return undefined;
      });
    },
  };
}

function candidatesFor(file: string): string[] {
  const extension = extname(file);
  if (extension === '.ts') return [file];
  if (extension === '.js') return [file, file.replace(/js$/, 'ts')];
  return [file, ...IMPLIED_ENDINGS.map((ending) => resolve(file + ending))];
}
