import { fileURLToPath } from 'node:url';

const IS_COMPILED = import.meta.url.endsWith('.js');

/** Finds a file of this package by its path in the checkout, wherever the package is installed. */
export function platformFile(path: string): string {
  const file = IS_COMPILED ? path.replace(/\.tsx?$/, '.js') : path;
  return fileURLToPath(new URL(`../../${file}`, import.meta.url));
}
