import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** These mostly wait on a match in real time. At the end of a run they would leave the cores idle. */
const isSlow = ({ moduleId }: TestSpecification) => /\/test\/(e2e|cli)\//.test(moduleId);

/** Starts the files that wait before those that compute. */
export class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const sorted = await super.sort(files);
    return [...sorted.filter(isSlow), ...sorted.filter((file) => !isSlow(file))];
  }
}
