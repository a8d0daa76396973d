import { useEffect, useMemo, useState } from 'preact/hooks';
import { systemClock } from '../../../engine/clock.ts';
import { scriptRateOf } from '../../../engine/game/bots.ts';
import type { Game } from '../../../engine/game/definition.ts';
import { Random } from '../../../engine/game/random.ts';
import { openApi } from '../../app/platform.ts';
import type { ClientGame } from '../../sdk/play.ts';
import { Crowd } from '../../sdk/scripted/crowd.ts';
import { castByScript, type Casting } from '../../sdk/scripted/part.ts';
import { seatScripted } from '../../sdk/scripted/places.ts';

export function scriptOf(rules: Game): Casting {
  return castByScript(rules, scriptRateOf(rules), new Random(0));
}

/** Scripted players, who leave with the component or the page. */
export function useCrowd(game: ClientGame, roomId: string): Crowd {
  const [, setChanges] = useState(0);
  const crowd = useMemo(() => {
    const setup = {
      clock: systemClock,
      seat: async (count: number) => seatScripted(await openApi(), game, roomId, count),
      onChange: () => setChanges((changes) => changes + 1),
    };
    return new Crowd(setup, scriptOf(game.rules));
  }, [game, roomId]);
  useEffect(() => {
    const dismiss = (): void => crowd.resize(0);
    addEventListener('pagehide', dismiss);
    return () => {
      removeEventListener('pagehide', dismiss);
      dismiss();
    };
  }, [crowd]);
  return crowd;
}
