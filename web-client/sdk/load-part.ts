import { PlatformError } from './platform-error.ts';

/** Names the failure of a lazy `import()`. A browser may remember one until the page reloads. */
export async function loadPart<Part>(loading: Promise<Part>): Promise<Part> {
  try {
    return await loading;
  } catch (cause) {
    if (cause instanceof PlatformError) throw cause;
    const message = 'Part of the game could not be loaded. Check the connection, and reload.';
    throw Object.assign(new PlatformError('load-failed', message), { cause });
  }
}
