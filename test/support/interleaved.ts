import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** These spend much of their time waiting on a match in real time. */
const waits = ({ moduleId }: TestSpecification) => /\/test\/(e2e|cli)\//.test(moduleId);

/** Starts files that wait and files that compute in turn, so that no core is idle. */
export class Interleaved extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const sorted = await super.sort(files);
    // A file that needs a process of its own ends a shared one, so these go last.
    const isolated = sorted.filter(({ project }) => project.config.isolate);
    const shared = sorted.filter((file) => !isolated.includes(file));
    const computing = shared.filter((file) => !waits(file));
    const mixed = shared.filter(waits).flatMap((file) => [file, ...computing.splice(0, 1)]);
    return [...mixed, ...computing, ...isolated];
  }
}
