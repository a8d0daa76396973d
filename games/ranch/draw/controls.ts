import { createSpeaker, vibrate, type Point, type Speaker, type Stage } from 'ghostloop/client';
import { cornerOf } from '../rules/goods.ts';
import { TILE } from '../rules/measures.ts';
import { timeOf, type RanchScene } from '../rules/state.ts';
import { CUES, SOUNDS } from './cues.ts';
import type { Target } from './places/place.ts';
import { tellingOf } from './telling.ts';
import { tidingsBetween } from './tidings.ts';
import { Menu } from './tray/menu.ts';
import type { Order, RanchMatch } from './tray/panel.ts';
import { Tray } from './tray/tray.ts';
import { walkByDirections, walkTo } from './walks.ts';

/** Shows a word over the pipling or the plot that a command was for. */
type Flourish = (target: Target, word: { text: string; color: string }) => void;

/** All that only a player has: the tray, taps, news and sound. */
export class Controls {
  readonly tray: Tray;
  readonly #match: RanchMatch;
  readonly #stage: Stage;
  readonly #menu: Menu;
  readonly #speaker: Speaker;
  #confirmed: RanchScene | undefined;
  #subject: number | undefined;

  constructor(match: RanchMatch, stage: Stage, flourish: Flourish) {
    this.#match = match;
    this.#stage = stage;
    this.#speaker = createSpeaker(stage);
    this.#menu = new Menu(match, stage, {
      ordered: (order) => this.#cue(order, flourish),
      refused: (reason) => {
        this.tray.announce(reason);
        this.#speaker.play(SOUNDS.refusal);
      },
    });
    this.tray = new Tray(stage, (choice) => {
      this.#menu.press(choice);
      this.refresh();
    });
    if (match.options.place === 'market') walkByDirections(match, stage);
    // Not a painter's `confirmed`: a sleeping farm's frames leap, and its news must still be told.
    const stop = match.on('view', ({ view, frame }) => {
      const { seat, options, world } = match;
      this.#hear({ view, frame, seat, options, world });
    });
    stage.signal.addEventListener('abort', stop);
  }

  /** The pipling that the tray is about. */
  get subject(): number | undefined {
    return this.#subject;
  }

  refresh(): void {
    const scene = this.#sceneNow();
    const showing = scene && this.#menu.showing(scene);
    this.#subject = showing?.panel.subject;
    this.tray.show(showing);
  }

  /** `place` is in tiles. */
  tap(place: Point, target: Target | undefined): void {
    const scene = this.#sceneNow();
    if (scene === undefined) return;
    this.#menu.tap(scene, target);
    const isWalk = scene.options.place === 'market' && (!target || target.kind === 'stall');
    if (isWalk) walkTo(this.#match, { x: place.x * TILE, y: place.y * TILE });
    this.refresh();
  }

  stepped(before: RanchScene, after: RanchScene): void {
    const { fight } = after.view;
    if (fight === undefined) return;
    const [was, is] = [tellingOf(fight, timeOf(before)), tellingOf(fight, timeOf(after))];
    const isOwn = cornerOf(fight, after.seat) !== undefined;
    if (is.struck > was.struck) this.#speaker.play(SOUNDS.blow);
    if (is.struck > was.struck && isOwn) vibrate(this.#stage, 40);
    if (is.isTold && !was.isTold && isOwn)
      this.#speaker.play(fight.winner === after.seat ? SOUNDS.win : SOUNDS.loss);
  }

  /** With the commands just given, which are for the next frame. A replay predicts nothing. */
  #sceneNow(): RanchScene | undefined {
    const moment = this.#match.moment();
    if (moment?.prediction === undefined || this.#match.status.name === 'ended') return undefined;
    return { ...moment, view: moment.next, frame: moment.frame + 1 };
  }

  #hear(scene: RanchScene): void {
    const tidings = this.#confirmed ? tidingsBetween(this.#confirmed, scene) : [];
    this.#confirmed = scene;
    if (tidings.length === 0) return;
    this.tray.announce(tidings.join(' '));
    this.#speaker.play(SOUNDS.news);
  }

  #cue([name, args]: Order, flourish: Flourish): void {
    const cue = CUES[name];
    if (cue) this.#speaker.play(cue.sound);
    if (cue?.word && 'plot' in args) flourish({ kind: 'plot', plot: args.plot }, cue.word);
    if (cue?.word && 'pipling' in args) flourish({ kind: 'pipling', id: args.pipling }, cue.word);
  }
}
