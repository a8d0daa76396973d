import { readFileSync } from 'node:fs';
import { afterEach, describe, expect, it } from 'vitest';
import { ApiClient, type Settlement } from '../../web-client/sdk/index.ts';
import { TAG } from '../support/paths.ts';
import { startPlatform, type TestPlatform } from '../support/platform.ts';

let platform: TestPlatform | undefined;
afterEach(() => platform?.stop());

describe('a second game', () => {
  it('fits in 60 lines of rules and AI', () => {
    const lines = ['rules', 'ai'].flatMap((name) =>
      readFileSync(`${TAG}/game/${name}.ts`, 'utf8').split('\n'),
    );
    expect(
      lines.filter((line) => line !== '' && !line.startsWith('import ')).length,
    ).toBeLessThanOrEqual(60);
  });

  it('is played to its end on the whole stack, and its scores are kept', async () => {
    const { join, storedItems, emulator } = (platform = await startPlatform({ directory: TAG }));
    const [first, second] = await Promise.all([
      join({ options: { tags: 1 } }),
      join({ options: { tags: 1 } }),
    ]);
    expect(second.roomId).toBe(first.roomId);
    const settled: Settlement[] = [];
    first.on('settled', (settlement) => settled.push(settlement));
    first.send('walk', { x: 0, y: -1 });
    first.send('walk', { x: 0, y: 1 });
    await expect
      .poll(() => settled.map(({ refusal }) => refusal))
      .toEqual(['That is off the field.', undefined]);

    // Only a slave's answers move "it", and only "it" ends the match.
    await expect
      .poll(() => [first.status, second.status])
      .toMatchObject([{ code: 'finished' }, { code: 'finished' }]);
    expect(emulator.stats().functions['slave']?.invocations).toBeGreaterThan(10);
    const results = (await storedItems()).filter(({ sk }) => String(sk).startsWith('result#'));
    expect(results.map(({ score }) => Number(score)).sort((a, b) => a - b)).toEqual([0, 1]);
  });

  it("cannot be played once the master's role loses its right to post", async () => {
    const { connect, addresses, problems } = (platform = await startPlatform({
      directory: TAG,
      editTemplate(template) {
        const [, policy] =
          Object.entries(template.Resources).find(([id]) => /Master.*DefaultPolicy/.test(id)) ?? [];
        const edited = JSON.stringify(policy).replace(
          'execute-api:ManageConnections',
          'execute-api:Invoke',
        );
        Object.assign(policy ?? {}, JSON.parse(edited));
      },
    }));
    const match = await connect(new ApiClient(addresses));
    await expect
      .poll(() => problems.join('\n'))
      .toMatch(/Could not post to a player.*not authorized/);
    expect(match.moment()).toBeUndefined();
    match.suspend();
  });
});
