import { isBuiltin } from 'node:module';
import type { Plugin } from 'esbuild';
import type { Game } from '../../engine/game/definition.ts';
import * as engine from '../../engine/index.ts';
import * as pathfinding from '../../engine/pathfinding/index.ts';

/** The loader lists every mistake itself, which a throw at the first few would prevent. */
function defineGame(game: Game): Game {
  try {
    return engine.defineGame(game);
  } catch {
    return game;
  }
}

/** A project's code shares the tool's own engine, so that `instanceof` holds between the two. */
export const PUBLIC_ENTRIES: Readonly<Record<string, object>> = {
  ghostloop: { ...engine, defineGame },
  'ghostloop/pathfinding': pathfinding,
};

/** Leaves no import in a bundle: it reads `__entries`, and calls `require` for Node's modules. */
export function linkToTool(): Plugin {
  return {
    name: 'ghostloop:link-to-tool',
    setup(bundler) {
      bundler.onResolve({ filter: /^[a-z]/ }, ({ path, namespace }) => {
        if (Object.hasOwn(PUBLIC_ENTRIES, path)) return { path, namespace: 'public-entry' };
        if (!isBuiltin(path)) return undefined;
        return namespace === 'built-in' ? { external: true } : { path, namespace: 'built-in' };
      });
      bundler.onLoad({ filter: /./, namespace: 'public-entry' }, ({ path }) => {
        const names = Object.keys(PUBLIC_ENTRIES[path] ?? {}).join(', ');
        return { contents: `export const { ${names} } = __entries[${JSON.stringify(path)}];` };
      });
      bundler.onLoad({ filter: /./, namespace: 'built-in' }, ({ path }) => ({
        contents: `module.exports = require(${JSON.stringify(path)});`,
      }));
    },
  };
}
