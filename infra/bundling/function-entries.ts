import type { FunctionName } from '../function-names.ts';
import type { Project, ProjectGame } from '../project.ts';
import { platformFile } from './platform-file.ts';

const quote = JSON.stringify;

/** The source of a function's entry: the only place where its handler meets the project's games. */
export function functionEntry(name: FunctionName, project: Project): string {
  const handler = quote(platformFile(`functions/handlers/${name}.ts`));
  switch (name) {
    case 'gateway':
      return `import { createGateway } from ${handler};
        export const handler = createGateway();`;
    case 'master':
      return `import { createMaster } from ${handler};
        import config from ${quote(project.configFile)};
        ${declareBuilds(project.games)}
        export const handler = createMaster(builds, config.policy);`;
    case 'slave':
      return `import { createSlave } from ${handler};
        ${declareBuilds(project.games)}
        export const handler = createSlave(builds);`;
    case 'sender':
      return `import { createSender } from ${handler};
        export const handler = createSender();`;
    case 'api':
      return `import { createApi } from ${handler};
        ${declareBuilds(project.games.map(withoutAi))}
        export const handler = createApi(builds);`;
  }
}

function withoutAi(game: ProjectGame): ProjectGame {
  return { ...game, files: { ...game.files, ai: undefined } };
}

function declareBuilds(games: readonly ProjectGame[]): string {
  const imports = games.flatMap(({ files }, index) => [
    `import rules${index} from ${quote(files.rules)};`,
    files.ai ? `import ai${index} from ${quote(files.ai)};` : '',
  ]);
  const builds = games.map(({ files, maps, defaultMap, codeHash }, index) => {
    const ai = files.ai ? `ai: ai${index},` : '';
    return `{ rules: rules${index}, ${ai} ...${quote({ maps, defaultMap, codeHash })} }`;
  });
  return `${imports.join('\n')}\nconst builds = [${builds.join(', ')}];`;
}
