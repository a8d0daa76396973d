import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { withTimeLimit } from '../../infra/loading/time-limit.ts';
import { formatMistake, mistakesIn } from '../../infra/mistakes.ts';
import { loadProject } from '../../infra/project.ts';
import { configFile, gameFiles, scratchProject, type Files } from './scratch.ts';

const ONE_GAME = { ...configFile({ games: ['one'] }), ...gameFiles('one') };
const TASK = 'tasks: { think: { input: t.int(), due: () => [] } },';

async function mistakesOf(files: Files) {
  const directory = scratchProject({ ...ONE_GAME, ...files });
  const mistakes = await loadProject({ directory }).then(() => [], mistakesIn);
  return mistakes.map((mistake) => formatMistake(mistake).replaceAll(`${directory}/`, ''));
}

test('the mistakes of the config, games, maps, presets, AI and drawings come at once', async () => {
  const preset = "presets: [{ name: 'Big', description: '', options: { size: 9 } }],";
  const mistakes = await mistakesOf({
    ...configFile({
      games: ['one', 'two', 'three'],
      polcy: 'fixed',
      servces: [],
      roomsPerMaster: 0,
    }),
    ...gameFiles('one', `frameRate: 0, step: undefined, ${preset}`),
    'one/maps/a.txt': '#?',
    'one/maps/b.txt': '#!',
    'one/draw.ts': 'export const drawing = {};',
    ...gameFiles('two', `setup: () => ({ count: 'none' }), ${TASK}`),
    'two/ai.ts': 'export default { prepare: () => ({}) };',
    ...gameFiles('three', 'scroe() {},'),
    'three/ai.ts': 'export const ai = 1;',
  });
  expect(mistakes).toEqual(
    [
      /^ghostloop.config.ts: roomsPerMaster is 0/,
      /^ghostloop.config.ts: polcy .* Did you mean policy\?/,
      /^ghostloop.config.ts: servces .* Did you mean services\?/,
      /^one\/maps\/a.txt, line 1/,
      /^one\/maps\/b.txt, line 1/,
      /^one\/rules.ts: step is missing/,
      /^one\/rules.ts: frameRate must be/,
      /^one\/rules.ts: Correct the preset "Big". There is no option "size"/,
      /^one\/draw.ts: It has no default export/,
      /^two\/rules.ts: What setup returns does not fit state \(count: /,
      /^two\/ai.ts: The task "think" has no run/,
      /^three\/ai.ts: It exports no AI/,
      /^three\/rules.ts: scroe .* Did you mean score\?/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

const withPart = (part: string) => ({
  'one/rules.ts': `import './part.ts';${String(gameFiles('one')['one/rules.ts'])}`,
  'one/part.ts': `type Gone = 1;\n\n${part}`,
  'one/ai.ts': "import './rules.ts'; export default { prepare: () => ({}) };",
  'one/draw.ts': "import './rules.ts'; export default {};",
});

test.each([
  [
    'a syntax error',
    "const é = 'é' +;",
    /^one\/part.ts:3:16: Unexpected ";"\n {2}3 \| const é = 'é' \+;\n {4}\| {16}\^$/,
  ],
  ['a missing file', "import './gone.ts';", /^one\/part.ts:3:8: Could not resolve ".\/gone.ts"/],
  [
    'a missing export',
    "import { optoin } from 'ghostloop'; optoin();",
    /^one\/part.ts:3:10: No matching export in "ghostloop".* Did you mean option\?/,
  ],
  [
    'a throw at load',
    'const fail = (): Gone => { throw new RangeError("no"); };\nfail();',
    /^one\/part.ts:3:34: RangeError: no\n {2}3 \| const fail[^]*called from one\/part.ts:4:1$/,
  ],
])('%s is told once, with its line', async (_case, part, pattern) => {
  expect(await mistakesOf(withPart(part))).toEqual([expect.stringMatching(pattern)]);
});

test('a throw in setup has its line', async () => {
  const mistakes = await mistakesOf(gameFiles('one', 'setup: ({ world }) => world.size,'));
  expect(mistakes).toEqual([
    expect.stringMatching(/^one\/rules.ts:11:\d+: TypeError[^]*world.size/),
  ]);
});

test("a config may await, use Node's modules and ask where it is", async () => {
  const source = `import { readdir } from 'node:fs/promises';
    const names = await readdir(new URL('.', import.meta.url));
    export default { games: names.filter((name) => name === 'one') };`;
  expect(await mistakesOf({ 'ghostloop.config.ts': source })).toEqual([]);
});

test('a drawing may import pictures and style sheets', async () => {
  const draw =
    "import a from './a.png'; import b from './a.png?url'; import './a.css'; export default { a, b };";
  expect(await mistakesOf({ 'one/draw.ts': draw, 'one/a.png': '', 'one/a.css': '' })).toEqual([]);
});

test('a load reads the files as they are now, and names those that it looked for', async () => {
  const directory = scratchProject({
    ...ONE_GAME,
    ...withPart("import '../shared/new.ts';"),
    'one/maps/a.txt': '#.',
  });
  const inputs = new Set<string>();
  const load = () =>
    loadProject({ directory, onInput: (path) => inputs.add(relative(directory, path)) });
  await expect(load()).rejects.toThrow('new.ts');
  const wanted = [
    'ghostloop.config.ts',
    'one/part.ts',
    'shared/new.ts',
    'one/cover.svg',
    'one/maps',
    'one/maps/a.txt',
  ];
  expect([...inputs]).toEqual(expect.arrayContaining(wanted));
  writeFileSync(join(directory, 'one/part.ts'), '');
  await expect(load()).resolves.toBeDefined();
});

test('an endless loop is cut off', () => {
  const spin = () => {
    for (;;);
  };
  expect(() => withTimeLimit(spin, 20)).toThrow('endless loop');
});

test('left uncaught, as by `cdk synth`, mistakes are printed once and with no stack', async () => {
  const directory = scratchProject({ ...ONE_GAME, ...configFile({ games: ['one'], polcy: 1 }) });
  const printed = inspect(await loadProject({ directory }).catch((error) => error));
  expect(printed.match(/Did you mean policy\?/g)).toHaveLength(1);
  expect(printed).not.toMatch(/^\s+at /m);
});
