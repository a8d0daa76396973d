import { paintCrop } from '../art/crops.ts';
import { paintPipling } from '../art/pipling.ts';
import { at } from '../art/strokes.ts';
import { element, setAttribute, setText } from './elements.ts';
import type { Choice } from './panel.ts';

const PICTURE_PIXELS = 96;

export class ChoiceButton {
  readonly #picture = element('canvas');
  readonly #label = element('b');
  readonly #note = element('small');
  readonly element = element('button', '', this.#picture, this.#label, ' ', this.#note);
  #choice: Choice | undefined;
  #painted: string | undefined;

  constructor(press: (choice: Choice) => void) {
    this.#picture.width = this.#picture.height = PICTURE_PIXELS;
    this.#picture.hidden = true;
    this.#picture.ariaHidden = 'true';
    this.element.addEventListener('click', () => this.#choice && press(this.#choice));
  }

  show(choice: Choice): void {
    const { label, note = '', picture, refusal, isPicked, isPrimary, isBusy } = choice;
    this.#choice = choice;
    setText(this.#label, label);
    setText(this.#note, note);
    const isOff = refusal !== undefined || isBusy;
    setAttribute(this.element, 'aria-disabled', isOff ? 'true' : undefined);
    setAttribute(this.element, 'aria-pressed', isPicked?.toString());
    setAttribute(this.element, 'class', isPrimary ? 'primary' : undefined);
    const key = JSON.stringify(picture);
    if (key !== this.#painted) this.#paint(picture);
    this.#painted = key;
  }

  #paint(picture: Choice['picture']): void {
    const brush = this.#picture.getContext('2d');
    this.#picture.hidden = picture === undefined;
    if (picture === undefined || brush === null) return;
    brush.clearRect(0, 0, PICTURE_PIXELS, PICTURE_PIXELS);
    at(brush, { x: PICTURE_PIXELS / 2, y: 0.94 * PICTURE_PIXELS }, 0.78 * PICTURE_PIXELS, () =>
      typeof picture === 'string' ? paintCrop(brush, picture) : paintPipling(brush, picture),
    );
  }
}
