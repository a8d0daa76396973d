/** A setting that is chosen when a room is made, and fixed from then on. */
export interface Option<Value> {
  /** The value of a room that chose none. */
  readonly default: Value;
  /** What is allowed, in words for an error message. */
  readonly expected: string;
  /** Reads the option as it stands in an address or a flag; `undefined` if it is not allowed. */
  parse(text: string): Value | undefined;
  /** The narrower range that players may choose from, if there is one. */
  readonly forPlayers?: Option<Value>;
}

/** What an option can hold. */
export type OptionValue = number | boolean | string;
/** A room's options by name, where the game is not known. */
export type OptionValues = Record<string, OptionValue>;

/** Options as people type them. */
export type OptionTexts = Readonly<Record<string, string>>;

/** Declares a game's options. */
export const option = {
  /** A whole number in a range. `playerMax` keeps values that are dear to run from strangers. */
  int(range: { min: number; max: number; playerMax?: number; default: number }): Option<number> {
    const { min, max, playerMax, default: fallback } = range;
    return {
      default: fallback,
      expected: `a whole number from ${min} to ${max}`,
      ...(playerMax !== undefined && {
        forPlayers: option.int({ min, max: Math.min(max, playerMax), default: fallback }),
      }),
      parse(text) {
        const value = Number(text);
        return /^-?\d+$/.test(text) && value >= min && value <= max ? value : undefined;
      },
    };
  },

  /** True or false. */
  bool({ default: fallback }: { default: boolean }): Option<boolean> {
    return {
      default: fallback,
      expected: 'true or false',
      parse: (text) => [true, false].find((value) => String(value) === text),
    };
  },

  /** One of `names`; the first is the default. */
  enum<const Name extends string>(names: readonly [Name, ...Name[]]): Option<Name> {
    return {
      default: names[0],
      expected: `one of ${names.join(', ')}`,
      parse: (text) => names.find((name) => name === text),
    };
  },
};

export class OptionError extends Error {
  override readonly name = 'OptionError';
}

/** Gives every option its value, or throws one {@link OptionError} that lists every mistake. */
export function parseOptions(
  declared: Readonly<Record<string, Option<OptionValue>>>,
  texts: OptionTexts,
): OptionValues {
  const names = Object.keys(declared);
  const problems = Object.keys(texts)
    .filter((name) => !names.includes(name))
    .map((name) => `There is no option "${name}". The options are: ${names.join(', ') || 'none'}.`);
  const values: OptionValues = {};
  for (const [name, declaration] of Object.entries(declared)) {
    const text = texts[name];
    const value = text === undefined ? declaration.default : declaration.parse(text.trim());
    if (value !== undefined) values[name] = value;
    else problems.push(`The option "${name}" must be ${declaration.expected}, not "${text}".`);
  }
  if (problems.length > 0) throw new OptionError(problems.join(' '));
  return values;
}
