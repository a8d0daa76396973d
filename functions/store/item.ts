import * as v from 'valibot';
import { TABLE } from '../../engine/contracts/environment.ts';
import { when, type Item } from './table.ts';

/** The version of the stored layout. Every item carries it, and with it a room's checkpoint. */
const FORMAT = 1;

export const DAY_MS = 24 * 60 * 60 * 1000;

/** For the write that makes an item. */
export const CURRENT_FORMAT: Item = { format: FORMAT };

export const IS_NEW = when.missing('format');
export const EXISTS = when.exists('format');

/** Lets DynamoDB sweep an item. That can take days, so whatever must expire is checked in code. */
export function sweptAfter(atMs: number): Record<string, number> {
  return { [TABLE.timeToLive]: Math.ceil(atMs / 1000) };
}

/** Makes the function that checks one kind of item as it is read. */
export function itemReader<Entries extends v.ObjectEntries>(
  kind: string,
  entries: Entries,
): (item: Item) => v.InferOutput<v.ObjectSchema<Entries, undefined>> {
  const schema = v.object(entries);
  return (item) => {
    if (item['format'] !== FORMAT) {
      throw new Error(
        `A stored ${kind} has format ${String(item['format'])}, but this release reads ${FORMAT}. Deploy the release that wrote it, or a later one.`,
      );
    }
    return v.parse(schema, item);
  };
}
