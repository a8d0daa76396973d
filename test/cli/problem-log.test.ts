import { expect, test } from 'vitest';
import { formatProblem } from '../../cli/problem-log.ts';

test('only warnings and errors are shown', () => {
  const entry = { functionName: 'api', line: 'Slow.' };
  expect(formatProblem({ ...entry, level: 'info' })).toBeUndefined();
  expect(formatProblem({ ...entry, level: 'warn' })).toBe('[api] warn: Slow.');
});

test('a structured line gives its message, its own fields and its stack', () => {
  const line = JSON.stringify({
    level: 'ERROR',
    timestamp: '2026-01-01T00:00:00Z',
    message: 'A game threw.',
    room: 'r1',
    error: { name: 'Error', stack: 'Error: oops\n    at step (rules.ts:3:1)' },
  });
  expect(formatProblem({ functionName: 'master', level: 'error', line })).toBe(
    '[master] error: A game threw. room=r1\nError: oops\n    at step (rules.ts:3:1)',
  );
});
