import type { JSX } from 'preact';
import { Page } from '../parts/page.tsx';

export default function FriendsScreen(): JSX.Element {
  return <Page title="Friends">{null}</Page>;
}
