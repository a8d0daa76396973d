import type { JSX } from 'preact';
import { Page } from '../parts/page.tsx';

export default function JoinScreen(): JSX.Element {
  return <Page title="Join">{null}</Page>;
}
