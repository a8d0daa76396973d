import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { showMatch } from '../sdk/index.ts';
import { preferences } from './platform.ts';
import type { Playing } from './use-match.ts';

interface Props {
  readonly playing: Playing | undefined;
  readonly label: string;
}

export function MatchCanvas({ playing, label }: Props): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const life = new AbortController();
    if (playing && canvas.current)
      showMatch(canvas.current, playing.match, playing.drawing, {
        signal: life.signal,
        preferences,
      });
    return () => life.abort();
  }, [playing]);
  return <canvas ref={canvas} role="img" aria-label={label} />;
}
