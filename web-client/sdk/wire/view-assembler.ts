import { LIMITS } from '../../../engine/contracts/limits.ts';
import type { Update, ViewMessage } from '../../../engine/protocol/view-message.ts';
import { decode, decodeChange } from '../../../engine/schema/codec.ts';
import type { Schema } from '../../../engine/schema/schema.ts';

/** Updates that may wait for an earlier one. With more, the earlier one is not coming. */
const MAX_WAITING = 32;

interface Arriving {
  readonly isDelta: boolean;
  readonly parts: Map<number, Uint8Array>;
  readonly partCount: number;
}

/** Puts one connection's messages back in order and together, and applies their deltas. */
export class ViewAssembler<View> {
  readonly #schema: Schema<Update<View>>;
  readonly #waiting = new Map<number, Arriving>();
  #epoch: number;
  #number = 0;
  #base: Update<View> | undefined;

  /** Masters before `epoch` have been deposed, and are not followed. */
  constructor(schema: Schema<Update<View>>, epoch: number) {
    this.#schema = schema;
    this.#epoch = epoch;
  }

  get epoch(): number {
    return this.#epoch;
  }

  /** Whether something has come that cannot be used until something else does. */
  get hasGap(): boolean {
    return this.#waiting.size > 0;
  }

  /** Returns the newest update that this message completes, if any. */
  take({ epoch, number, isDelta, part, lastPart, body }: ViewMessage): Update<View> | undefined {
    if (epoch > this.#epoch) this.#startEpoch(epoch);
    if (epoch < this.#epoch || number <= this.#number) return undefined;
    if (part > lastPart || lastPart >= LIMITS.viewParts) return undefined;
    const arriving = this.#waiting.get(number) ?? {
      isDelta,
      parts: new Map(),
      partCount: lastPart + 1,
    };
    arriving.parts.set(part, body);
    this.#waiting.set(number, arriving);
    if (this.#waiting.size > MAX_WAITING) this.#waiting.delete(Math.min(...this.#waiting.keys()));

    const before = this.#number;
    let next = isDelta ? this.#number + 1 : number;
    while (this.#apply(next)) next++;
    return this.#number > before ? this.#base : undefined;
  }

  #startEpoch(epoch: number): void {
    this.#epoch = epoch;
    this.#number = 0;
    this.#base = undefined;
    this.#waiting.clear();
  }

  #apply(number: number): boolean {
    const arriving = this.#waiting.get(number);
    if (arriving === undefined || arriving.parts.size < arriving.partCount) return false;
    const bytes = joined(arriving.parts);
    if (!arriving.isDelta) this.#base = decode(this.#schema, bytes);
    else if (this.#base) this.#base = decodeChange(this.#schema, this.#base, bytes);
    else return false;
    this.#number = number;
    for (const older of this.#waiting.keys()) if (older <= number) this.#waiting.delete(older);
    return true;
  }
}

/** Every part but the last is full, so a part's number gives its place. */
function joined(parts: ReadonlyMap<number, Uint8Array>): Uint8Array {
  const bytes = new Uint8Array([...parts.values()].reduce((sum, { length }) => sum + length, 0));
  for (const [part, body] of parts) bytes.set(body, part * LIMITS.viewPartBytes);
  return bytes;
}
