import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Page } from '../../../engine/contracts/api/paging.ts';
import type { ApiClient } from '../../sdk/index.ts';
import { Problem } from './page.tsx';
import { useApi } from './use-api.ts';

interface Props<Item> {
  readonly load: (api: ApiClient, cursor: string | undefined) => Promise<Page<Item>>;
  /** The inside of one row. */
  readonly row: (item: Item, reload: () => void) => ComponentChildren;
  /** Said when there is nothing. */
  readonly empty: string;
  readonly everyMs?: number;
}

/** A list, one page at a time. Give it a new `key` to start it afresh. */
export function PagedList<Item>({ load, row, empty, everyMs }: Props<Item>): JSX.Element {
  const [cursors, setCursors] = useState<string[]>([]);
  const cursor = cursors.at(-1);
  const { value, problem, reload } = useApi((api) => load(api, cursor), [cursor], everyMs);
  const next = value?.next;
  return (
    <>
      <Problem text={problem} />
      {value?.items.length === 0 && <p class="faint">{empty}</p>}
      <ul class="rows">
        {value?.items.map((item, index) => (
          <li key={index}>{row(item, reload)}</li>
        ))}
      </ul>
      {(cursor !== undefined || next !== undefined) && (
        <div class="tabs">
          <button
            type="button"
            disabled={cursor === undefined}
            onClick={() => setCursors(cursors.slice(0, -1))}
          >
            Back
          </button>
          <button
            type="button"
            disabled={next === undefined || next === cursor}
            onClick={() => next && setCursors([...cursors, next])}
          >
            More
          </button>
        </div>
      )}
    </>
  );
}
