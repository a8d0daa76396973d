import type { JSX } from 'preact';
import { Page } from '../parts/page.tsx';

export default function RoomsScreen(): JSX.Element {
  return <Page title="Rooms">{null}</Page>;
}
