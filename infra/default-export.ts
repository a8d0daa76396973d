import { pathToFileURL } from 'node:url';
import { messageOf } from '../engine/errors.ts';

/** Runs one of a project's own modules and gives its default export, if it has one. */
export async function importDefault(file: string): Promise<unknown> {
  try {
    const module: { default?: unknown } = await import(pathToFileURL(file).href);
    return module.default;
  } catch (cause) {
    throw new Error(`${file} could not be loaded: ${messageOf(cause)}`, { cause });
  }
}
