// For the tools alone. `defineGame` runs on phones, so it makes only the checks in problems.ts.
import type { CommandDefinition, Game, Preset, TaskDefinition } from './definition.ts';
import {
  byName,
  fields,
  is,
  isRecord,
  listOf,
  method,
  oneOf,
  optional,
  type Fields,
} from './field-checks.ts';
import type { LifeCycle } from './life-cycle.ts';
import { problemsOf } from './problems.ts';

const text = is('text', (value) => typeof value === 'string');
const number = is('a number', (value) => typeof value === 'number');
const flag = is('true or false', (value) => typeof value === 'boolean');
const schema = is(
  'a schema, such as t.struct({ x: t.int() })',
  (value) => isRecord(value) && typeof value.shape === 'string' && 'write' in value,
);
const option = is(
  'an option, such as option.int({ min: 1, max: 9, default: 4 })',
  (value) => isRecord(value) && typeof value.parse === 'function',
);

const command = fields<CommandDefinition<unknown, unknown, unknown>>('{ from, args, execute }', {
  from: oneOf('player', 'task', 'system'),
  args: schema,
  isValid: optional(method('isValid(room, by, args)')),
  execute: method('execute(room, by, args)'),
  predict: optional(method('predict(scene, by, args)')),
  actor: optional(method('actor(args)')),
});

const task = fields<TaskDefinition<unknown, unknown>>('{ input, due }, with its run in ai.ts', {
  input: schema,
  delayFrames: optional(number),
  due: method('due(room)'),
});

const preset = fields<Preset<object>>('{ name, description, options }', {
  name: text,
  description: text,
  options: is('values by option, or {}', isRecord),
});

const GAME_FIELDS: Fields<Game> = {
  id: text,
  title: optional(text),
  description: optional(text),
  presets: optional(listOf('a list of presets', preset)),
  players: fields<Game['players']>('{ min: 1, max: 4 }', { min: number, max: number }),
  lifeCycle: optional(
    fields<LifeCycle>('the exported automatic or manual, or { askers, starts, ends }', {
      askers: oneOf('nobody', 'owner', 'players'),
      starts: method('starts(gathering)'),
      ends: method('ends(gathering)'),
    }),
  ),
  playsOverHttp: optional(flag),
  playsOffline: optional(flag),
  frameRate: number,
  options: optional(byName('options by name', option)),
  world: optional(method('world(map)')),
  state: schema,
  setup: method('setup({ options, world, random })'),
  view: optional(
    fields<NonNullable<Game['view']>>('{ schema, of }', {
      schema,
      of: method('of(room, seat)'),
      forSpectators: optional(method('forSpectators(room)')),
    }),
  ),
  commands: byName('commands by name, or {}', command),
  tasks: optional(byName('tasks by name', task)),
  briefing: optional(
    fields<NonNullable<Game['briefing']>>('{ schema, of }', { schema, of: method('of(room)') }),
  ),
  join: optional(method('join(room, seat)')),
  leave: optional(method('leave(room, seat)')),
  step: method('step(room)'),
  score: optional(method('score(room, seat)')),
  predict: optional(method('predict(scene)')),
  plans: optional(method('plans(room, seat)')),
  script: optional(method('script(scene, random)')),
  scriptRate: optional(number),
};

const definition = fields<Game>('defineGame({ … })', GAME_FIELDS);

/** Takes the place of each field that is malformed, so that the others can still be tried. */
const STAND_INS = { id: 'game', players: { min: 1, max: 1 }, frameRate: 1 };

/** Every mistake in a game's definition that shows without running it, each with its fix. */
export function checkDefinition(game: object): string[] {
  return [
    ...definition.problems(game, ''),
    ...problemsOf({ ...STAND_INS, ...soundFieldsOf(game) }),
  ];
}

/** The fields of a definition that have the right form. */
export function soundFieldsOf(game: object): Partial<Game> {
  const sound = Object.entries(GAME_FIELDS).flatMap(([name, check]): [string, unknown][] => {
    const value: unknown = Reflect.get(game, name);
    return value !== undefined && check.problems(value, name).length === 0 ? [[name, value]] : [];
  });
  return Object.fromEntries(sound);
}
