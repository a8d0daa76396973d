import { chooseSettings, checkForPlayers } from '../../engine/game/build.ts';
import { OptionError } from '../../engine/game/options.ts';
import type { ProjectGame } from '../project.ts';

interface ListedPreset {
  readonly name: string;
  readonly description: string;
  readonly settings: string;
}

/** A game's presets as the page lists them. Throws if the lobby would refuse a player any of them. */
export function listPresets(game: ProjectGame, allowsWideOptions: boolean): ListedPreset[] {
  const { map, options: defaults } = chooseSettings(game, {});
  const usual = new Map(Object.entries({ ...defaults, map }));
  return (game.rules.presets ?? []).map(({ name, description, options }, index, all) => {
    const refuse = (reason: string): never => {
      throw new Error(`Correct the preset "${name}" in ${game.files.rules}. ${reason}`);
    };
    if (name.trim() === '' || all.findIndex((other) => other.name === name) < index)
      refuse('Each needs a name of its own.');
    const given = Object.entries(options).filter(([, value]) => value !== undefined);
    const query = new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
    try {
      const settings = chooseSettings(game, Object.fromEntries(query));
      if (!allowsWideOptions) checkForPlayers(game.rules, settings);
    } catch (error) {
      if (!(error instanceof OptionError)) throw error;
      refuse(error.message);
    }
    // Spelt as the leaderboards spell their settings, so that the page can give them the preset's name.
    for (const [key, value] of usual) query.delete(key, value);
    query.sort();
    return { name, description, settings: query.toString() };
  });
}
