const MAX_CHARACTERS = 2 ** 21;

/** Stored items by their text, so that one which is read again unchanged is the same object. */
export class DecodedItems {
  readonly #items = new Map<string, unknown>();
  #characters = 0;

  of(text: string): unknown {
    const known = this.#items.get(text);
    if (known !== undefined) return known;
    if ((this.#characters += text.length) > MAX_CHARACTERS) {
      this.#items.clear();
      this.#characters = text.length;
    }
    const item: unknown = JSON.parse(text);
    this.#items.set(text, item);
    return item;
  }
}
