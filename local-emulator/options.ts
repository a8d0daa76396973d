import * as v from 'valibot';
import { EmulatorError } from './emulator-error.ts';
import { LOCAL_LIMITS } from './quotas.ts';
import { CLOUD_PROFILES, type EmulatorOptions } from './types.ts';

const settingsSchema = v.object({
  port: v.optional(wholeNumber(0, 65_535), 0),
  cloud: v.optional(v.picklist(CLOUD_PROFILES, `one of ${CLOUD_PROFILES.join(', ')}`), 'instant'),
  rttMs: v.optional(v.message(v.pipe(v.number(), v.finite(), v.minValue(0)), '0 or more'), 0),
  seed: v.optional(wholeNumber(0, 2 ** 32 - 1), 1),
  threadLimit: v.optional(wholeNumber(1, 1024), LOCAL_LIMITS.threads),
});

export type Settings = EmulatorOptions & v.InferOutput<typeof settingsSchema>;

/** The options, checked and with their defaults. */
export function settle(options: EmulatorOptions): Settings {
  const result = v.safeParse(settingsSchema, options);
  if (result.success) return { ...options, ...result.output };
  const [issue] = result.issues;
  const given = String(issue.input);
  throw new EmulatorError(`${v.getDotPath(issue)} must be ${issue.message}, not ${given}.`);
}

function wholeNumber(min: number, max: number): v.GenericSchema<number> {
  const schema = v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));
  return v.message(schema, `a whole number from ${min} to ${max}`);
}
