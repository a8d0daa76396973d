import { useEffect, useMemo, useState } from 'preact/hooks';
import { tuneRoom, measureRoom, type RoomReport } from '../../../engine/contracts/api/control.ts';
import { messageOf } from '../../../engine/errors.ts';
import { openApi } from '../../app/platform.ts';
import { PlatformError } from '../../sdk/index.ts';

const POLL_MS = 1000;

type Tuning = RoomReport['tuning'];

/** `null` puts a setting back. */
export type Change = { readonly [Name in keyof Tuning]?: Tuning[Name] | null };

export interface Measuring {
  /** The last that came. It stays through a failed call. */
  readonly report: RoomReport | undefined;
  readonly problem: string | undefined;
  /** Resolves once `report` shows the change, and rejects if it was refused. */
  readonly tune: (change: Change) => Promise<void>;
}

/** Has a room measured for as long as the page is visible and the room is not over. */
export function useReport(roomId: string): Measuring {
  const [state, setState] = useState<{ report?: RoomReport; problem?: string }>({});
  const inTurn = useMemo(oneAtATime, []);

  /** Says whether it is worth asking again. */
  const refresh = async (): Promise<boolean> => {
    try {
      const report = await (await openApi()).call(measureRoom, { roomId });
      setState({ report });
      return report.phase !== 'closed';
    } catch (error) {
      setState(({ report }) => ({ report, problem: messageOf(error) }));
      return error instanceof PlatformError && error.isPassing;
    }
  };

  useEffect(() => {
    let isCurrent = true;
    const poll = async (): Promise<void> => {
      if (!isCurrent) return;
      const nextAtMs = performance.now() + POLL_MS;
      if (document.hidden || (await inTurn(refresh)))
        setTimeout(() => void poll(), nextAtMs - performance.now());
    };
    void poll();
    return () => (isCurrent = false);
  }, [roomId]);

  const tune = (change: Change): Promise<void> =>
    inTurn(async () => {
      await (await openApi()).call(tuneRoom, { roomId, ...change });
      await refresh();
    });
  return { report: state.report, problem: state.problem, tune };
}

/** So that neither a change nor a report overtakes an earlier one. */
function oneAtATime(): <Result>(work: () => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}
