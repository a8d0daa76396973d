import { existsSync, readFileSync } from 'node:fs';
import { SourceMap } from 'node:module';
import { join, relative, sep } from 'node:path';
import type { Bundle } from '../../infra/bundling/bundle.ts';
import { HASHED_FOLDER } from '../../infra/bundling/site-layout.ts';
import { sourcePlace } from '../../infra/bundling/source-places.ts';
import { readSource, thrownAt, type Mistake, type Place } from '../../infra/mistakes.ts';

const CODE_FILE = /\.[cm]?[jt]sx?$/;
const FUNCTION_FRAME = /^ {4}at (?:async )?(?:.*? \()?(.+):(\d+):(\d+)\)?$/gm;
const PAGE_FRAME = new RegExp(`/${HASHED_FOLDER}/([\\w.-]+\\.js):(\\d+):(\\d+)`, 'g');

/** A project's own code as it was deployed, which a later, broken save does not change. */
export class RunningSources {
  readonly #bundle: Bundle;
  readonly #texts: ReadonlyMap<string, string | undefined>;
  readonly #siteMaps = new Map<string, SourceMap>();

  constructor(bundle: Bundle, files: readonly string[]) {
    this.#bundle = bundle;
    const code = files.filter((file) => CODE_FILE.test(file));
    this.#texts = new Map(code.map((file) => [file, readSource(file)]));
  }

  /** A trace in a function's log, whose frames the emulator has already pointed at their sources. */
  explainFunctionError(trace: string): Mistake {
    const files = new Map([...this.#texts.keys()].map((file) => [this.#nameInLog(file), file]));
    const places = [...trace.matchAll(FUNCTION_FRAME)].flatMap(([, name = '', line, column]) => {
      const file = files.get(name);
      return file === undefined ? [] : { file, line: Number(line), column: Number(column) };
    });
    const [message = ''] = trace.split('\n    at ');
    return this.#explain(message, places);
  }

  explainPageError(message: string, stack: string): Mistake {
    const directory = join(this.#bundle.site, HASHED_FOLDER);
    const places = [...stack.matchAll(PAGE_FRAME)].flatMap(([, name = '', line, column]) => {
      const map = this.#siteMapOf(name);
      return (map && sourcePlace(map, directory, Number(line), Number(column))) ?? [];
    });
    return this.#explain(message, places);
  }

  #explain(message: string, places: readonly Place[]): Mistake {
    const own = places.filter(({ file }) => this.#texts.has(file));
    return thrownAt(message, own, (file) => this.#texts.get(file));
  }

  #nameInLog(file: string): string {
    const path = relative(this.#bundle.project.directory, file).replaceAll(sep, '/');
    return path.replace(/^(\.\.\/)+/, '');
  }

  #siteMapOf(name: string): SourceMap | undefined {
    const { siteMaps } = this.#bundle;
    const file = siteMaps && join(siteMaps, HASHED_FOLDER, `${name}.map`);
    if (file && !this.#siteMaps.has(name) && existsSync(file)) {
      this.#siteMaps.set(name, new SourceMap(JSON.parse(readFileSync(file, 'utf8'))));
    }
    return this.#siteMaps.get(name);
  }
}
