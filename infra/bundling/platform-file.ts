import { fileURLToPath } from 'node:url';

/** Finds a file of this package, wherever the package is installed. */
export function platformFile(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}
