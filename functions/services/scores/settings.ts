import { chooseSettings, type GameBuild, type RoomSettings } from '../../../engine/game/build.ts';
import { OptionError } from '../../../engine/game/options.ts';
import { ApiError } from '../http/api-error.ts';

/** Reads settings as they stand after the `?` of a link to play. */
export function settingsFrom(
  build: GameBuild,
  text: string,
  check?: (settings: RoomSettings) => void,
): RoomSettings {
  try {
    const settings = chooseSettings(build, Object.fromEntries(new URLSearchParams(text)));
    check?.(settings);
    return settings;
  } catch (error) {
    if (error instanceof OptionError) throw new ApiError(400, 'bad-option', error.message);
    throw error;
  }
}

/** The reverse: only what differs from the defaults, so that the defaults are ''. */
export function textOf(build: GameBuild, { map, options }: Omit<RoomSettings, 'game'>): string {
  const usual = chooseSettings(build, {});
  const changed = Object.entries(options).filter(([name, value]) => usual.options[name] !== value);
  const query = new URLSearchParams(map === usual.map ? changed : [['map', map], ...changed]);
  query.sort();
  return query.toString();
}
