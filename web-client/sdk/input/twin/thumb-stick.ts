import type { Point } from '../../glide.ts';
import { styled } from '../styled.ts';
import { angleOfLean } from './hands.ts';

/** In CSS pixels. */
const REACH = 44;
const KNOB_SIZE = 44;
const PRESS_AT = 12;
const RELEASE_AT = 7;

/** A stick that comes to where a thumb lands, and is dragged along when the thumb runs past its rim. */
export class ThumbStick {
  readonly element: HTMLElement;
  readonly #knob: HTMLElement;
  readonly #label: HTMLElement;
  readonly #side: 'left' | 'right';
  #grip: { pointerId: number; middle: Point } | undefined;
  #angle: number | undefined;

  constructor(side: 'left' | 'right', label: string) {
    this.#side = side;
    const round = 'border-radius:50%;pointer-events:none';
    this.element = styled(
      'div',
      `${round};width:${2 * REACH}px;height:${2 * REACH}px;margin:${-REACH}px;
      background:rgb(0 0 0 / 0.25);box-shadow:0 0 0 2px rgb(255 255 255 / 0.35)`,
    );
    this.#knob = styled('div', `${round};inset:${REACH - KNOB_SIZE / 2}px;background:#fff6`);
    this.#label = styled(
      'div',
      `inset:-24px -30px auto;color:#fff;font:700 14px system-ui;text-align:center;
      text-shadow:0 0 4px #000;pointer-events:none`,
    );
    this.#label.textContent = label;
    this.element.append(this.#knob, this.#label);
    this.element.setAttribute('aria-hidden', 'true');
    this.lift();
  }

  get pointerId(): number | undefined {
    return this.#grip?.pointerId;
  }

  get angle(): number | undefined {
    return this.#angle;
  }

  /** `at` is in CSS pixels from the stage's corner. */
  land(pointerId: number, at: Point): void {
    this.#grip = { pointerId, middle: at };
    this.slide(at);
  }

  slide(to: Point): void {
    if (this.#grip === undefined) return;
    const [across, down] = [to.x - this.#grip.middle.x, to.y - this.#grip.middle.y];
    const share = Math.min(1, REACH / Math.hypot(across, down));
    const middle = { x: to.x - across * share, y: to.y - down * share };
    this.#grip.middle = middle;
    this.#angle = angleOfLean(across, down, this.#angle === undefined ? PRESS_AT : RELEASE_AT);
    // The label has done its work once the stick has been used.
    if (this.#angle !== undefined) this.#label.remove();
    this.#show(`${middle.x}px`, `${middle.y}px`, 1);
    this.#knob.style.translate = `${across * share}px ${down * share}px`;
  }

  lift(): void {
    this.#grip = this.#angle = undefined;
    const inset = 'min(24%, 110px)';
    const left = this.#side === 'left' ? inset : `calc(100% - ${inset})`;
    this.#show(left, 'calc(100% - 118px)', this.#label.parentNode ? 0.9 : 0.3);
    this.#knob.style.translate = '';
  }

  #show(left: string, top: string, opacity: number): void {
    Object.assign(this.element.style, { left, top, opacity });
  }
}
