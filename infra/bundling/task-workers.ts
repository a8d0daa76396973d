import type { Plugin } from 'vite';
import { canPlayOffline } from '../../engine/game/solo.ts';
import type { Project, ProjectGame } from '../project.ts';
import { platformFile } from './platform-file.ts';

const quote = JSON.stringify;

const WORKER_PREFIX = 'ghostloop-worker:';
const URL_MARKER = /__WORKER_URL\("([^"]+)"\)/g;

/** Source for what starts a game's worker. Only {@link linkWorkers} can complete it. */
export function workerFactory(game: ProjectGame): string {
  if (game.files.ai === undefined || !canPlayOffline(game.rules)) return 'undefined';
  return `() => new Worker(__WORKER_URL(${quote(game.rules.id)}), { type: 'module' })`;
}

/**
 * Makes each game's worker an entry of the page's own build. Vite would give it a build of its own,
 * which takes longer, and has the phone fetch the rules and the AI twice.
 */
export function linkWorkers({ games }: Project): Plugin {
  const ownId = new RegExp(WORKER_PREFIX);
  return {
    name: 'ghostloop:task-workers',
    enforce: 'pre',
    resolveId: { filter: { id: ownId }, handler: (id) => `\0${id}` },
    load: {
      filter: { id: ownId },
      handler(id) {
        const game = games.find(({ rules }) => id === `\0${WORKER_PREFIX}${rules.id}`);
        return game && workerSource(game);
      },
    },
    transform: {
      filter: { id: /\/entry\.js$/ },
      handler(code) {
        return code.replaceAll(URL_MARKER, (_, game: string) => {
          const id = WORKER_PREFIX + game;
          const reference = this.emitFile({ type: 'chunk', id, name: `${game}-worker` });
          return `import.meta.ROLLUP_FILE_URL_${reference}`;
        });
      },
    },
  };
}

function workerSource({ files }: ProjectGame): string {
  return `import { serveTasks } from ${quote(platformFile('web-client/sdk/offline/serve-tasks.ts'))};
    import rules from ${quote(files.rules)};
    import ai from ${quote(files.ai)};
    serveTasks(rules, ai);`;
}
