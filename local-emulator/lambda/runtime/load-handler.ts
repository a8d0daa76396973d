import { existsSync, readFileSync } from 'node:fs';
import Module from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isRecord, parseJson } from '../../json.ts';

export type Handler = (event: unknown, context: object) => unknown;

/** Loads a handler named as Lambda names it: `index.handler`. */
export async function loadHandler(taskRoot: string, handlerName: string): Promise<Handler> {
  const dot = handlerName.lastIndexOf('.');
  const moduleName = handlerName.slice(0, dot);
  const file = ['.js', '.mjs', '.cjs']
    .map((extension) => join(taskRoot, moduleName + extension))
    .find((path) => existsSync(path));
  if (!file) throw runtimeError('ImportModuleError', `Cannot find module '${moduleName}'`);
  const exported: unknown = isEsModule(taskRoot, file)
    ? await import(pathToFileURL(file).href)
    : loadCommonJs(file);
  const handler = isRecord(exported) ? exported[handlerName.slice(dot + 1)] : undefined;
  if (typeof handler === 'function') return (event, context) => handler(event, context);
  throw runtimeError('HandlerNotFound', `${handlerName} is undefined or not exported`);
}

function isEsModule(taskRoot: string, file: string): boolean {
  if (!file.endsWith('.js')) return file.endsWith('.mjs');
  const manifestPath = join(taskRoot, 'package.json');
  const manifest = existsSync(manifestPath) && parseJson(readFileSync(manifestPath, 'utf8'));
  return isRecord(manifest) && manifest.type === 'module';
}

/** `require` would obey a package.json above the assembly, which Lambda never sees. */
function loadCommonJs(file: string): unknown {
  const loaded = new Module(file);
  loaded.filename = file;
  const compile: (source: string, file: string) => void = Reflect.get(loaded, '_compile');
  compile.call(loaded, readFileSync(file, 'utf8'), file);
  return loaded.exports;
}

function runtimeError(type: string, message: string): Error {
  return Object.assign(new Error(message), { name: `Runtime.${type}` });
}
