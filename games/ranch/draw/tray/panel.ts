import type { CommandsOf, MatchOf } from 'ghostloop/client';
import type rules from '../../rules.ts';
import type { Crop } from '../../rules/measures.ts';
import type { Farm } from '../../rules/save.ts';
import type { RanchOptions, RanchScene } from '../../rules/state.ts';
import type { Portrait } from '../art/pipling.ts';

export type RanchMatch = MatchOf<typeof rules>;

/** A button. */
export interface Choice {
  readonly label: string;
  readonly note?: string;
  readonly picture?: Portrait | Crop;
  /** It is dimmed, and says this when it is pressed. */
  readonly refusal?: string | undefined;
  /** For one of several alternatives. */
  readonly isPicked?: boolean;
  readonly isPrimary?: boolean;
  /** The room has yet to answer the last press. */
  readonly isBusy?: boolean;
  press(): void;
}

export interface Row {
  readonly label?: string;
  readonly choices: readonly Choice[];
}

/** What the tray shows. It is made afresh from each scene, so it is never out of date. */
export interface Panel {
  readonly title: string;
  readonly detail?: string;
  /** By name, each from 0 to `FULL`. */
  readonly meters?: Readonly<Record<string, number>>;
  readonly rows: readonly Row[];
  /** The pipling that it is about. */
  readonly subject?: number;
}

/** What a page works from. */
export interface Desk {
  readonly scene: RanchScene;
  readonly own: Farm;
  readonly nowMs: number;
  /** The part of a button that gives a command. */
  order(...command: Order): Pick<Choice, 'press' | 'isBusy'>;
  open(page: Page): void;
  close(): void;
  readonly travel: ((place: RanchOptions['place']) => void) | undefined;
}

/** Gives no panel once what it was about has gone. It may keep a draft in its closure. */
export type Page = (desk: Desk) => Panel | undefined;

type Commands = CommandsOf<typeof rules>;

export type Order = {
  [Name in keyof Commands]: [name: Name, args: Commands[Name]];
}[keyof Commands];
