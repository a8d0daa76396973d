import { SIZE, type Spot } from './rules.ts';

type Context = CanvasRenderingContext2D;

/** The grass beyond where a figure's centre can go. */
export const MARGIN = 9;

/** By seat. */
export const COATS = ['#e39a5b', '#f4efe6', '#8fc1ff', '#f59fc4'];

const DARK = '#2a1c12';
const GOLD = '#ffc933';

function oval(context: Context, color: string, x: number, y: number, wide: number, tall = wide) {
  context.fillStyle = color;
  context.beginPath();
  context.ellipse(x, y, wide, tall, 0, 0, 2 * Math.PI);
  context.fill();
}

export function drawMeadow(context: Context) {
  context.fillStyle = '#2f6b45';
  context.beginPath();
  context.roundRect(-MARGIN, -MARGIN, SIZE + 2 * MARGIN, SIZE + 2 * MARGIN, MARGIN);
  context.fill();
  for (let index = 1; index <= 60; index++) {
    const [x, y] = [(index * index * 37) % 151, (index * 59) % 149];
    oval(context, index % 4 === 0 ? '#a9d3a0' : '#3c8054', x, y, index % 4 === 0 ? 0.8 : 2, 0.8);
  }
}

export function drawPot(context: Context, { x, y }: Spot, seconds: number) {
  oval(context, '#ffc93333', x, y, 9 + Math.sin(seconds * 5));
  oval(context, '#b5651d', x, y + 1, 5, 4.5);
  oval(context, '#8a4a12', x, y - 3, 4.2, 1.8);
  oval(context, GOLD, x, y - 3.2, 3.4, 1.3);
  oval(context, GOLD, x - 1.5, y - 1, 0.9, 2.2);
}

export function drawBear(context: Context, { x, y }: Spot, seat: number, isOwn: boolean) {
  const coat = COATS[seat] ?? GOLD;
  if (isOwn) oval(context, '#ffffff40', x, y, 9);
  for (const side of [-1, 1]) oval(context, coat, x + side * 4.2, y - 4.2, 2.3);
  oval(context, coat, x, y, 5.8, 5.3);
  for (const side of [-1, 1]) oval(context, DARK, x + side * 2.3, y - 1.2, 0.7);
  oval(context, '#ffffff99', x, y + 2, 2.6, 2);
  oval(context, DARK, x, y + 1.3, 1, 0.7);
}

export function drawBee(context: Context, { x, y }: Spot, seconds: number) {
  const wing = 2 + Math.sin(seconds * 40) / 2;
  for (const side of [-1, 1]) oval(context, '#e8f6ffcc', x + side * 1.4, y - 3, 1.6, wing);
  oval(context, GOLD, x, y, 4, 2.8);
  for (const side of [-1, 1]) oval(context, DARK, x + side * 1.3, y, 0.7, 2.6);
}
