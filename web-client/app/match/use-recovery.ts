import { useLayoutEffect, useState } from 'preact/hooks';
import type { Readout, Status } from '../../sdk/index.ts';
import { reloader } from '../platform.ts';

/** Takes the ways forward that need no decision of the player's. Returns whether a reload is coming. */
export function useRecovery(
  status: Status,
  readouts: readonly Readout[],
  rejoin: () => void,
): boolean {
  const [isReloading, setIsReloading] = useState(false);
  useLayoutEffect(() => {
    if (status.name !== 'ended') return undefined;
    if (status.code === 'unreachable') {
      addEventListener('online', rejoin);
      return () => removeEventListener('online', rejoin);
    }
    const callOff = reloader.reloadFor({ ending: status, readouts });
    setIsReloading(callOff !== undefined);
    return callOff;
  }, [status]);
  return isReloading;
}
