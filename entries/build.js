// Makes dist/, which is what an installed copy runs. The checkout never reads it.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const TEMPLATE = join('cli', 'init', 'template');

/** @param {string} path */
function isCopied(path) {
  if (path.endsWith('.ghostloop')) return false;
  return path.startsWith(TEMPLATE) || !/\.(tsx?|js)$/.test(path);
}

function build() {
  rmSync('dist', { recursive: true, force: true });
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json'], {
    // Standard output belongs to npm, which may print JSON.
    stdio: ['ignore', process.stderr, process.stderr],
  });
  for (const folder of JSON.parse(readFileSync('tsconfig.build.json', 'utf8')).include) {
    cpSync(folder, join('dist', folder), { recursive: true, filter: isCopied });
  }
}

// npm also prepares a checkout for `npm ci` and for each `npx ghostloop`, which pack nothing.
// The clone of a git dependency always gets an `npm install` of its own.
if (!['ci', 'exec'].includes(process.env['npm_command'] ?? '')) build();
