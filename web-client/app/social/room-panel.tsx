import type { Match } from '../../sdk/index.ts';

export default function RoomPanel(_props: { match: Match }): null {
  return null;
}
