import type { Stage } from 'ghostloop/client';
import { FULL } from '../../rules/measures.ts';
import type { Area } from '../places/place.ts';
import { element, fill, setAttribute, setText } from './elements.ts';
import type { Showing } from './menu.ts';
import type { Choice, Row } from './panel.ts';
import { ChoiceButton } from './choice-button.ts';
import './tray.css';

const NOTICE_MS = 4000;

/** A finger that was on its way to another button must not accept what has just come up. */
const GUARD_MS = 600;

/** The buttons beside the picture. They are patched in place, so a press or the focus is never lost. */
export class Tray {
  readonly #root = element('section', 'ranch-tray');
  readonly #back = element('button', 'back', '‹');
  readonly #title = element('h2');
  readonly #detail = element('p');
  readonly #meters = element('div', 'meters');
  readonly #rows = element('div', 'rows');
  readonly #notice = element('p', 'ranch-notice');
  readonly #press: (choice: Choice) => void;
  readonly #buttons = new WeakMap<Element, ChoiceButton>();
  #showing: Showing | undefined;
  #guardedUntilMs = 0;
  #noticeUntilMs = 0;
  #covered = { left: 0, top: 0, width: 0 };

  constructor({ element: canvas, signal }: Stage, press: (choice: Choice) => void) {
    this.#press = (choice) => {
      if (performance.now() >= this.#guardedUntilMs) press(choice);
    };
    const root = this.#root;
    const heading = element('div', '', this.#title, this.#detail);
    root.append(element('div', 'head', this.#back, heading), this.#meters, this.#rows);
    root.hidden = true;
    root.ariaLabel = 'Actions';
    this.#title.tabIndex = -1;
    this.#back.ariaLabel = 'Back';
    this.#back.addEventListener('click', () => this.#showing?.back?.());
    this.#notice.role = 'status';
    canvas.after(root, this.#notice);
    const observer = new ResizeObserver(() => {
      this.#covered = { left: root.offsetLeft, top: root.offsetTop, width: root.offsetWidth };
    });
    for (const watched of [root, canvas]) observer.observe(watched);
    signal.addEventListener('abort', () => {
      observer.disconnect();
      root.remove();
      this.#notice.remove();
    });
  }

  /** What it leaves of the screen. It stands at the foot, or on a wide screen at the right. */
  freeOf({ width, height }: Pick<Area, 'width' | 'height'>): Area {
    const { left, top, width: own } = this.#covered;
    if (own === 0) return { x: 0, y: 0, width, height };
    return left > 0 ? { x: 0, y: 0, width: left, height } : { x: 0, y: 0, width, height: top };
  }

  announce(text: string): void {
    setText(this.#notice, text);
    this.#noticeUntilMs = performance.now() + NOTICE_MS;
  }

  show(showing: Showing | undefined): void {
    const nowMs = performance.now();
    if (nowMs > this.#noticeUntilMs) setText(this.#notice, '');
    if (showing?.news && showing.news !== this.#showing?.news)
      this.#guardedUntilMs = nowMs + GUARD_MS;
    this.#showing = showing;
    this.#root.hidden = showing === undefined;
    if (showing === undefined) return;
    const hadFocus = this.#root.contains(document.activeElement);
    const { title, detail = '', meters = {}, rows } = showing.panel;
    this.#back.hidden = showing.back === undefined;
    setText(this.#title, title);
    setText(this.#detail, detail);
    fill(this.#meters, Object.entries(meters), newMeter, showMeter);
    const filled = rows.filter(({ choices }) => choices.length > 0);
    fill(this.#rows, filled, newRow, (node, row) => this.#showRow(node, row));
    // The button that had the focus may have gone with its page.
    if (hadFocus && !this.#root.contains(document.activeElement)) this.#title.focus();
  }

  #showRow(node: Element, { label = '', choices }: Row): void {
    const [caption, buttons] = node.children;
    if (caption === undefined || buttons === undefined) return;
    setText(caption, label);
    setAttribute(node, 'role', label ? 'group' : undefined);
    setAttribute(node, 'aria-label', label || undefined);
    const newButton = (): Element => {
      const button = new ChoiceButton(this.#press);
      this.#buttons.set(button.element, button);
      return button.element;
    };
    fill(buttons, choices, newButton, (each, choice) => this.#buttons.get(each)?.show(choice));
  }
}

function newRow(): Element {
  return element('div', 'row', element('span'), element('div'));
}

function newMeter(): Element {
  const meter = Object.assign(element('meter'), { max: FULL, low: FULL / 4, optimum: FULL });
  return element('label', '', element('span'), meter);
}

function showMeter({ children: [caption, meter] }: Element, [name, value]: [string, number]): void {
  if (caption) setText(caption, name);
  if (meter) setAttribute(meter, 'value', String(value));
}
