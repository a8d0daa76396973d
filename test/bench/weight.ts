import { startLocalPlatform } from '../../cli/local-platform.ts';
import { launchPhone } from '../support/browser.ts';
import { ROOT } from '../support/paths.ts';
import { formatTable, formatTarget, type BenchmarkResult } from './benchmark.ts';
import {
  CORE_LIMIT_BYTES,
  FIRST_LOAD_LIMIT_BYTES,
  measureFirstLoad,
  measureSdk,
  totalOf,
  type Sizes,
} from './sizes.ts';

const kilobytes = (bytes: number): string => (bytes / 1000).toFixed(1);

export default async function weight(): Promise<BenchmarkResult> {
  const coreBytes = totalOf((await measureSdk()).sizes);
  const firstLoad = await loadInBrowser();
  const firstLoadBytes = totalOf(firstLoad);
  const rows = [...firstLoad].toSorted((first, second) => second[1] - first[1]);
  rows.push(['First playable load', firstLoadBytes], ["The SDK's core", coreBytes]);
  const table = [
    formatTable(
      ['', 'kB gzipped'],
      rows.map(([name, bytes]) => [name, kilobytes(bytes)]),
    ),
    formatTarget(
      `the core is at most ${CORE_LIMIT_BYTES / 1000} kB`,
      coreBytes <= CORE_LIMIT_BYTES,
    ),
    formatTarget(
      `the first playable load is at most ${FIRST_LOAD_LIMIT_BYTES / 1000} kB`,
      firstLoadBytes <= FIRST_LOAD_LIMIT_BYTES,
    ),
  ].join('\n');
  return {
    ratios: {
      coreToLimit: CORE_LIMIT_BYTES / coreBytes,
      firstLoadToLimit: FIRST_LOAD_LIMIT_BYTES / firstLoadBytes,
    },
    table,
    details: { coreBytes, firstLoadBytes, files: Object.fromEntries(firstLoad) },
  };
}

async function loadInBrowser(): Promise<Sizes> {
  const platform = await startLocalPlatform({ directory: ROOT, onLog() {} });
  try {
    const phone = await launchPhone();
    return await phone
      .newPage()
      .then((page) => measureFirstLoad(page, platform.emulator.url))
      .finally(() => phone.close());
  } finally {
    await platform.stop();
  }
}
