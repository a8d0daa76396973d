export type Route =
  | { readonly screen: 'home' }
  | { readonly screen: 'play'; readonly game: string; readonly options: Record<string, string> };

/** Routes live in the hash, so that the site is plain files: `#/play/GAME?OPTION=VALUE`. */
export function routeOf(hash: string): Route {
  const [, game, query] = /^#\/play\/([^/?]+)\/?(?:\?(.*))?$/.exec(hash) ?? [];
  if (game === undefined) return { screen: 'home' };
  return { screen: 'play', game, options: Object.fromEntries(new URLSearchParams(query)) };
}
