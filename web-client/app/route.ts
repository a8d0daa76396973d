export type Route =
  | { readonly screen: 'home' }
  | { readonly screen: 'watch'; readonly roomId: string; readonly seat: number }
  | { readonly screen: 'play'; readonly game: string; readonly options: Record<string, string> };

/**
 * Routes live in the hash, so that the site is plain files: `#/play/GAME?OPTION=VALUE` and
 * `#/watch/ROOM?seat=N`.
 */
export function routeOf(hash: string): Route {
  const [, screen, name, query] = /^#\/(play|watch)\/([^/?]+)\/?(?:\?(.*))?$/.exec(hash) ?? [];
  if (name === undefined) return { screen: 'home' };
  const options = Object.fromEntries(new URLSearchParams(query));
  if (screen === 'play') return { screen, game: name, options };
  return { screen: 'watch', roomId: name, seat: Number(options['seat'] ?? 0) };
}

export function watchLink({ roomId, seat }: { roomId: string; seat: number }): string {
  return `#/watch/${roomId}?seat=${seat}`;
}
