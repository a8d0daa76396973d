import type { ComponentType, JSX } from 'preact';
import { loadPart } from '../../sdk/index.ts';
import { useLoad } from './use-load.ts';

interface Props<Inner> {
  readonly load: () => Promise<{ default: ComponentType<Inner> }>;
  readonly props: Inner;
}

/** A component from a chunk of its own, which keeps it out of the first load. */
export function Lazy<Inner extends object>({ load, props }: Props<Inner>): JSX.Element | null {
  const { value, problem } = useLoad(() => loadPart(load()), []);
  if (value) return <value.default {...props} />;
  if (problem === undefined) return null;
  return (
    <div class="dialog" role="alert">
      <p>{problem}</p>
      <button class="button" type="button" onClick={() => location.reload()}>
        Reload
      </button>
    </div>
  );
}
