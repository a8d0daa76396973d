/** Pale, so that work which never left the master stands apart from every slave's. */
const MASTER_COLOR = '#e6e9f5';
const UNKNOWN_COLOR = '#8088a8';
/** Steps of the golden angle keep any run of hues far apart, however long it is. */
const HUE_STEP_DEGREES = 137.508;
const LIGHTNESSES = [0.62, 0.72, 0.66];

/**
 * The colour, as `#rrggbb`, that stands for where a task ran: 0 is the master, 1 and up are slaves, and
 * `undefined` is not known yet. It reads on a dark ground, and matches the legend of the app's overlay.
 */
export function slaveColor(slave: number | undefined): string {
  if (slave === undefined) return UNKNOWN_COLOR;
  if (slave === 0) return MASTER_COLOR;
  const hue = (190 + (slave - 1) * HUE_STEP_DEGREES) % 360;
  const lightness =
    (LIGHTNESSES[slave % LIGHTNESSES.length] ?? 0) + (hue > 215 && hue < 290 ? 0.08 : 0);
  const channel = (offset: number): string => {
    const sector = (offset + hue / 30) % 12;
    const swing = Math.max(-1, Math.min(sector - 3, 9 - sector, 1));
    const value = Math.round(255 * (lightness - 0.9 * (1 - lightness) * swing));
    return value.toString(16).padStart(2, '0');
  };
  return `#${channel(0)}${channel(8)}${channel(4)}`;
}
