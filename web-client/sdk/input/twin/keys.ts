import { Angle } from '../../../../engine/arithmetic/angle.ts';
import { Direction, stepX, stepY } from '../../../../engine/pathfinding/grid.ts';
import type { Stage } from '../../drawing.ts';
import { isForGame, isInForm, KEYS } from '../keyboard.ts';
import { angleOfLean, type Hands } from './hands.ts';

const FIRE_KEYS: typeof KEYS = {
  KeyI: Direction.up,
  KeyL: Direction.right,
  KeyK: Direction.down,
  KeyJ: Direction.left,
};

/** Keys give eight ways, so this leaves no target out of their reach. */
const SLACK = Angle.TURN / 16;

/** WASD or the arrows move, and IJKL fires. */
export function followKeys({ signal }: Stage, changed: () => void): Hands {
  /** In the order of pressing. */
  const held = new Set<string>();
  const release = (): void => {
    held.clear();
    changed();
  };
  const press = (event: KeyboardEvent): void => {
    // A Mac tells of no key that is let go while Command is down.
    if (event.metaKey) return release();
    if (!(event.code in KEYS || event.code in FIRE_KEYS) || !isForGame(event)) return;
    event.preventDefault();
    held.add(event.code);
    changed();
  };
  addEventListener('keydown', press, { signal });
  addEventListener('keyup', ({ code }) => held.delete(code) && changed(), { signal });
  addEventListener('focusin', ({ target }) => isInForm(target) && release(), { signal });
  return {
    move: () => angleOfKeys(held, KEYS),
    fire: () => angleOfKeys(held, FIRE_KEYS),
    slack: SLACK,
    release: () => held.clear(),
  };
}

/** Of two opposite keys the later counts, so a quick turn-about makes no stop. */
function angleOfKeys(held: ReadonlySet<string>, keys: typeof KEYS): number | undefined {
  let [across, down] = [0, 0];
  for (const code of held) {
    const direction = keys[code];
    if (direction === undefined) continue;
    across = stepX(direction) || across;
    down = stepY(direction) || down;
  }
  return angleOfLean(across, down, 1);
}
