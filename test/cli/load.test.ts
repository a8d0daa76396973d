import { spawnSync, execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { ROOT, startPlatform, TAG } from '../support/platform.ts';

const BIN = `${ROOT}cli/bin.js`;

async function load(directory: string, ...flags: string[]) {
  const { stdout } = await promisify(execFile)(process.execPath, [BIN, 'load', ...flags], {
    cwd: directory,
  });
  return stdout.trim();
}

describe('ghostloop load', () => {
  it('prints one line of JSON with every figure', async () => {
    const report = JSON.parse(
      await load(TAG, '--rooms', '2', '--players', '2', '--seconds', '2', '--rate', '10', '--json'),
    );
    const number = expect.any(Number);
    expect(report).toMatchObject({
      frames: number,
      lateFrames: number,
      masterFrameMs: { p50: number, p99: number },
      phasesMs: { think: number, step: number, send: number, other: number },
      responseMs: { p50: number, p99: number },
      tasks: { onSlaves: number, onMaster: number, late: number },
      widestFanOut: number,
      peakMasters: number,
      // On a busy machine a master rightly passes a room on.
      handOvers: number,
      kills: 0,
      commands: { sent: report.commands.applied + report.commands.refused, lost: 0, duplicated: 0 },
      longestPauseMs: number,
      bytes: { upPerSecond: number, downPerMessage: number },
      usdPerPlayerHour: number,
    });
    expect(report.lateFrames).toBeLessThanOrEqual(report.frames);
    expect(Math.min(...Object.values<number>(report.phasesMs))).toBeGreaterThan(0);
    expect(Math.min(report.frames, report.commands.applied, report.tasks.onSlaves)).toBeGreaterThan(
      0,
    );
  });

  it('plays on a running platform, match after match, and leaves out what it cannot know', async () => {
    const platform = await startPlatform({ directory: TAG });
    try {
      const text = await load(
        TAG,
        '--url',
        platform.emulator.url,
        '--seconds',
        '5',
        '--set',
        'tags=1',
      );
      expect(text).toMatch(/Commands +\d+ sent.* 0 lost, 0 duplicated/);
      expect(text).not.toContain('USD');
      expect(
        (await platform.storedItems()).filter(({ sk }) => sk === 'room').length,
      ).toBeGreaterThan(1);
    } finally {
      await platform.stop();
    }
  });

  it.each([
    [['--set', 'ghosts=5000'], 'from 2 to 4096, not "5000"'],
    [['--set', 'ghosts'], 'OPTION=VALUE'],
    [['--game', 'chess'], 'The games are: chase'],
    [['--players', '5'], 'takes 1 to 4 players'],
    [['--map', 'gone.map'], 'gone.map'],
    [['--url', 'nowhere'], 'Give the address that players open'],
    [['--url', 'http://127.0.0.1:9', '--policy', 'fixed'], 'give them to `ghostloop dev`'],
  ])('refuses %j, with the fix and no stack', (flags, message) => {
    const { status, stderr } = spawnSync(process.execPath, [BIN, 'load', ...flags], {
      cwd: ROOT,
      encoding: 'utf8',
    });
    expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
    expect(stderr).not.toMatch(/\n\s+at /);
  });
});
