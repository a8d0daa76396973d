import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { removeBuildFolder } from '../../infra/bundling/build-folder.ts';
import { bundleProject } from '../../infra/bundling/bundle.ts';
import { loadProject } from '../../infra/project.ts';
import { configFile, gameFiles, scratchProject } from './scratch.ts';
import { layer, tmx } from './tiled-files.ts';

test('a Tiled map ships compiled, and no parser reaches a function or the client', async () => {
  const directory = scratchProject({
    ...configFile({ games: ['one'] }),
    ...gameFiles('one'),
    'one/maps/a.tmx': tmx(layer('collision', '1,0,1,0,0,1')),
  });
  const project = await loadProject({ directory });
  const bundle = await bundleProject(project);
  onTestFinished(() => removeBuildFolder(bundle.directory));

  const packagesAndFiles = [...bundle.sources.values()].flat();
  expect(packagesAndFiles).toContainEqual(expect.stringMatching(/node_modules.preact/));
  const parser = /@rgrove|jsonc-parser|fzstd|infra.maps|\.tmx$/;
  expect(packagesAndFiles.filter((source) => parser.test(source))).toEqual([]);
  const slave = bundle.functions.slave;
  const code = readdirSync(slave).map((name) => readFileSync(join(slave, name), 'utf8'));
  expect(code.join()).toContain(project.games[0]?.maps['a']);
});
