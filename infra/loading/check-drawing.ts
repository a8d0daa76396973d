import { dirname } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { explainBuildError } from '../bundling/build-errors.ts';
import { reportInputs, type OnInput } from '../bundling/report-inputs.ts';
import { mistakesIn, type Mistake } from '../mistakes.ts';

const NO_DRAWING = 'It has no default export. Write: export default defineDrawing(rules, { … })';

/** A drawing needs a browser to run, so its own files are only compiled. */
export async function checkDrawing(file: string, onInput?: OnInput): Promise<readonly Mistake[]> {
  const directory = dirname(file);
  try {
    const { metafile } = await build({
      entryPoints: [file],
      plugins: [reportInputs(onInput), leaveAssetsToVite()],
      absWorkingDir: directory,
      bundle: true,
      packages: 'external',
      format: 'esm',
      write: false,
      metafile: true,
      logLevel: 'silent',
    });
    const outputs = Object.values(metafile.outputs);
    return outputs.some(({ exports }) => exports.includes('default'))
      ? []
      : [{ file, message: NO_DRAWING }];
  } catch (error) {
    return mistakesIn(explainBuildError(error, directory));
  }
}

function leaveAssetsToVite(): Plugin {
  return {
    name: 'ghostloop:leave-assets-to-vite',
    setup(bundler) {
      bundler.onResolve({ filter: /\?/ }, () => ({ external: true }));
      bundler.onLoad({ filter: /./, namespace: 'file' }, ({ path }) =>
        /\.([cm]?[jt]sx?|json)$/.test(path) ? undefined : { contents: 'module.exports = {};' },
      );
    },
  };
}
