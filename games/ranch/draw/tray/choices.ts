import { nameOf } from '../../rules/genes.ts';
import type { Pipling } from '../../rules/save.ts';
import { portraitOf } from '../art/pipling.ts';
import type { Choice, Desk, Row } from './panel.ts';

const STEPS = [-10, -1, 1, 10];

export function piplingChoice(
  { nowMs }: Desk,
  pipling: Pipling,
  rest: Omit<Choice, 'label'>,
): Choice {
  return { label: nameOf(pipling), picture: portraitOf(pipling, nowMs), ...rest };
}

/** Does a choice, and then goes back. */
export function closing<Pressed extends Pick<Choice, 'press'>>(
  desk: Desk,
  choice: Pressed,
): Pressed {
  const press = (): void => {
    choice.press();
    desk.close();
  };
  return { ...choice, press };
}

export function travelChoices({ travel, scene }: Desk): Choice[] {
  const [place, label] =
    scene.options.place === 'farm'
      ? (['market', 'Go to market'] as const)
      : (['farm', 'Go home'] as const);
  return travel ? [{ label, press: () => travel(place) }] : [];
}

/** Buttons that move a number between two bounds. */
export function stepper(
  label: string,
  { value, least, most }: { value: number; least: number; most: number },
  set: (value: number) => void,
): Row {
  const choices = STEPS.map((step) => ({
    label: step < 0 ? `−${-step}` : `+${step}`,
    press: () => set(Math.max(least, Math.min(most, value + step))),
  }));
  return { label, choices };
}
