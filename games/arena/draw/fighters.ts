import { Angle } from 'ghostloop';
import { Paint, type Brush, type Camera, type Point, type Surface } from 'ghostloop/client';
import { isClear } from '../rules/floor.ts';
import { angleOfAim, angleOfMove, FATAL_WOUNDS, POWER_FRAMES, STILL } from '../rules/measures.ts';
import type { Fighter, Figure } from '../rules/state.ts';
import { paintBody } from './bodies.ts';
import { colorOf, PALETTE, PICKUP_COLORS } from './palette.ts';
import { glideFighters, type ArenaMoment } from './places.ts';

/** Into and out of sight. Short, since a figure that is seen late is shot late. */
const APPEAR_MS = 90;
const LEAVE_MS = 160;
const VANISH_MS = 300;
const FLASH_MS = 140;

/** A figure that prediction has carried into shadow, before a view says whether it is there. */
const SHADED_PRESENCE = 0.35;

/** In `Angle` steps a millisecond: a half turn takes a tenth of a second. */
const TURN_RATE = 20;
const GAIT_RADIANS_PER_MS = 0.02;

/** In tiles from the screen's edge. */
const POINTER_INSET = 0.35;
const POINTER = 'M.2 0L-.14-.2V.2z';

/** What is remembered of a figure from one drawn frame to the next. */
interface Puppet {
  figure: Figure;
  at: Point;
  angle: number;
  gait: number;
  /** From 0 to 1. */
  presence: number;
  struckAtMs: number;
}

/** Everybody in sight, the player included. Those who leave it, or vanish, fade where they were. */
export class Fighters {
  readonly #glide = glideFighters();
  readonly #puppets = new Map<number, Puppet>();
  #timeMs = -Infinity;

  /** Call once for each drawn frame. `aim` is where the player's hands point, if anywhere. */
  advance(moment: ArenaMoment, timeMs: number, aim: number | undefined): void {
    const elapsedMs = Math.min(1000, timeMs - this.#timeMs);
    this.#timeMs = timeMs;
    this.#glide.advance(moment, timeMs);
    const { own, others } = moment.view;
    for (const [seat, figure] of others)
      this.#follow(seat, figure, angleOfAim(figure.aim), elapsedMs);
    if (own) {
      const figure = { ...own, isShielded: own.shieldFrames > 0, nickname: '' };
      const resting = own.isFiring || own.move === STILL ? undefined : angleOfMove(own.move);
      const held = own.isFiring ? angleOfAim(own.aim) : this.#puppets.get(moment.seat)?.angle;
      this.#follow(moment.seat, figure, aim ?? resting ?? held ?? 0, elapsedMs);
    }
    for (const [seat, puppet] of this.#puppets) {
      const isInSight = seat === moment.seat ? own !== undefined : others.has(seat);
      const isLit = own !== undefined && isClear(moment.world.grid, own, puppet.figure);
      fade(puppet, isInSight ? (isLit ? 1 : SHADED_PRESENCE) : 0, elapsedMs);
      if (puppet.presence === 0 && !isInSight) this.#puppets.delete(seat);
    }
  }

  /** Where a fighter is drawn, in tiles. */
  placeOf(seat: number): Point | undefined {
    return this.#puppets.get(seat)?.at;
  }

  flash(seat: number): void {
    const puppet = this.#puppets.get(seat);
    if (puppet) puppet.struckAtMs = this.#timeMs;
  }

  /** The context's units are tiles. The player's own is drawn last, so that a crowd never hides it. */
  draw(surface: Surface, camera: Camera, { view, seat: ownSeat }: ArenaMoment): void {
    for (const [seat, puppet] of this.#puppets) {
      if (seat === ownSeat || puppet.presence === 0) continue;
      const color = colorOf(puppet.figure.kind, seat);
      if (camera.sees(puppet.at)) drawPuppet(surface, puppet, color);
      drawPointer(surface.context, camera, puppet, color);
    }
    const own = this.#puppets.get(ownSeat);
    if (own === undefined || view.own === undefined) return;
    drawPuppet(surface, own, PALETTE.own);
    drawPowerLeft(surface.context, own.at, view.own);
  }

  #follow(seat: number, figure: Figure, angle: number, elapsedMs: number): void {
    const at = this.#glide.place(seat);
    if (at === undefined) return;
    const fresh = { figure, at, angle, gait: seat, presence: 0, struckAtMs: -Infinity };
    const puppet = this.#puppets.get(seat) ?? fresh;
    this.#puppets.set(seat, puppet);
    puppet.figure = figure;
    puppet.at = at;
    puppet.angle = Angle.turnTowards(puppet.angle, angle, TURN_RATE * elapsedMs);
    if (figure.move !== STILL) puppet.gait += GAIT_RADIANS_PER_MS * elapsedMs;
  }
}

function fade(puppet: Puppet, towards: number, elapsedMs: number): void {
  const { presence, figure } = puppet;
  if (figure.wounds >= FATAL_WOUNDS)
    puppet.presence = Math.max(0, presence - elapsedMs / VANISH_MS);
  else if (presence < towards)
    puppet.presence = Math.min(towards, presence + elapsedMs / APPEAR_MS);
  else puppet.presence = Math.max(towards, presence - elapsedMs / LEAVE_MS);
}

function drawPuppet({ context, timeMs, isCalm }: Surface, puppet: Puppet, color: string): void {
  const { figure, at, presence } = puppet;
  const { kind, wounds } = figure;
  const flash = isCalm ? 0 : Math.max(0, 1 - (timeMs - puppet.struckAtMs) / FLASH_MS);
  const isVanishing = wounds >= FATAL_WOUNDS;
  context.save();
  context.translate(at.x, at.y);
  context.globalAlpha = presence;
  if (!isVanishing) drawMarks(context, figure, color);
  const size = isVanishing && !isCalm ? presence : 1 + 0.2 * flash;
  context.scale(size, size);
  paintBody(context, {
    kind,
    wounds,
    color: flash > 0.4 ? PALETTE.white : color,
    radians: Angle.toRadians(puppet.angle) + (isVanishing && !isCalm ? 5 * (1 - presence) : 0),
    gait: isCalm ? 0 : puppet.gait,
  });
  context.restore();
}

/** The shield, the name, and the hits that a wounded bot has left to take. */
function drawMarks(brush: Brush, figure: Figure, color: string): void {
  const { isShielded, nickname, wounds } = figure;
  Paint.disc(brush, `${PALETTE.dark}60`, 0, 0.09, 0.42);
  if (isShielded) {
    Paint.disc(brush, `${PALETTE.shield}30`, 0, 0, 0.62);
    Paint.stroke(brush, Paint.ring(0.62), PALETTE.shield, 0.045);
  }
  if (nickname) Paint.write(brush, nickname, { x: 0, y: -0.88, size: 0.4, color, maxWidth: 3.6 });
  if (wounds === 0) return;
  brush.fillStyle = PALETTE.ink;
  brush.fillRect(-0.44, -0.8, 0.88, 0.2);
  for (let pip = 0; pip < FATAL_WOUNDS; pip++) {
    brush.fillStyle = pip < FATAL_WOUNDS - wounds ? color : `${PALETTE.steel}40`;
    brush.fillRect(0.28 * pip - 0.4, -0.76, 0.24, 0.12);
  }
}

/** A narrow screen cuts off part of what is in sight, and whoever stands there can still shoot. */
function drawPointer(brush: Brush, camera: Camera, { at, presence }: Puppet, color: string): void {
  const within = (place: number, start: number, end: number, inset: number): number =>
    Math.max(start - 0.5 + inset, Math.min(end - 0.5 - inset, place));
  const { left, top, right, bottom } = camera;
  if (within(at.x, left, right, 0) === at.x && within(at.y, top, bottom, 0) === at.y) return;
  const x = within(at.x, left, right, POINTER_INSET);
  const y = within(at.y, top, bottom, POINTER_INSET);
  brush.save();
  brush.globalAlpha = presence;
  brush.translate(x, y);
  brush.rotate(Math.atan2(at.y - y, at.x - x));
  Paint.fill(brush, Paint.shapeOf(POINTER), color);
  brush.restore();
}

function drawPowerLeft(brush: Brush, at: Point, { power, powerFrames }: Fighter): void {
  if (power === 'none') return;
  brush.translate(at.x, at.y);
  Paint.stroke(brush, Paint.ring(0.74, powerFrames / POWER_FRAMES), PICKUP_COLORS[power], 0.08);
  brush.translate(-at.x, -at.y);
}
