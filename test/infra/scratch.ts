import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ROOT } from '../support/paths.ts';

export type Files = Record<string, string | Uint8Array>;

/** A folder with the given files in it, deleted when the test ends. */
export function scratchFolder(files: Files = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'ghostloop-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** A project outside the checkout that has Ghostloop installed. */
export function scratchProject(files: Files): string {
  const folder = scratchFolder({ 'package.json': '{ "type": "module" }', ...files });
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules', 'ghostloop'), 'junction');
  return folder;
}

export function configFile(config: unknown): Files {
  return { 'ghostloop.config.ts': `export default ${JSON.stringify(config)};` };
}

/** The smallest game that loads, in the folder `id`. `fields` are added to its definition. */
export function gameFiles(id: string, fields = ''): Files {
  return {
    [`${id}/rules.ts`]: `
      import { defineGame, t } from 'ghostloop';
      export default defineGame({
        id: '${id}',
        players: { min: 1, max: 2 },
        frameRate: 20,
        state: t.struct({ count: t.int() }),
        setup: () => ({ count: 0 }),
        commands: {},
        step() {},
        ${fields}
      });`,
    [`${id}/draw.ts`]: 'export default {};',
  };
}
