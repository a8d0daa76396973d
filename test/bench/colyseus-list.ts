import { isDeepStrictEqual } from 'node:util';
import { Decoder, Encoder, schema, t } from '@colyseus/schema';

const State = schema({ numbers: t.array('uint16') }, 'State');

/** A flat uint16 list that Colyseus keeps in step between a server and a client. */
export class ColyseusList {
  readonly #state = new State();
  readonly #encoder = new Encoder(this.#state);
  readonly #decoder = new Decoder(new State());

  /** Returns the size of the patch, as binary and with no envelope. Throws if it decodes wrongly. */
  patchBytes(numbers: readonly number[]): number {
    for (const [index, number] of numbers.entries()) {
      if (index >= this.#state.numbers.length) this.#state.numbers.push(number);
      else if (this.#state.numbers[index] !== number) this.#state.numbers[index] = number;
    }
    const patch = this.#encoder.encode();
    this.#decoder.decode(patch);
    this.#encoder.discardChanges();
    if (!isDeepStrictEqual([...this.#decoder.state.numbers], numbers)) {
      throw new Error("Colyseus's patch did not decode to what was sent.");
    }
    return patch.length;
  }
}
