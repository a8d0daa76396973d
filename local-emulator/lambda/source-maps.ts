import { existsSync, readFileSync } from 'node:fs';
import { SourceMap } from 'node:module';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';

const POSITION = /((?:file:\/\/)?(?:\b[A-Z]:)?[/\\][^\s()"']+\.[cm]?js):(\d+):(\d+)/g;

/**
 * Points stack frames in a bundle at their sources, for a function that does not ask Node to.
 * A map is read only when a trace first needs it, so a cold start pays nothing.
 */
export class SourceMaps {
  readonly #assemblyDirectory: string;
  readonly #maps = new Map<string, SourceMap>();

  constructor(codeDirectory: string) {
    // One function may log a trace that another gave it.
    this.#assemblyDirectory = dirname(codeDirectory);
  }

  apply(text: string): string {
    if (!text.includes('    at ')) return text;
    return text.replaceAll(POSITION, (position, file: string, line: string, column: string) => {
      const entry = this.#mapOf(file)?.findEntry(Number(line) - 1, Number(column) - 1);
      if (!entry || !('originalSource' in entry) || !entry.originalSource) return position;
      const source = entry.originalSource.replace(/^(\.\.\/)+/, '');
      return `${source}:${entry.originalLine + 1}:${entry.originalColumn + 1}`;
    });
  }

  #mapOf(file: string): SourceMap | undefined {
    try {
      const path = `${file.startsWith('file:') ? fileURLToPath(file) : file}.map`;
      if (!this.#maps.has(path) && path.startsWith(this.#assemblyDirectory) && existsSync(path)) {
        this.#maps.set(path, new SourceMap(JSON.parse(readFileSync(path, 'utf8'))));
      }
      return this.#maps.get(path);
    } catch {
      // A trace that stays unmapped is better than none.
      return undefined;
    }
  }
}
