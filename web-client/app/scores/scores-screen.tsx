import type { JSX } from 'preact';
import { Page } from '../parts/page.tsx';

export default function ScoresScreen(): JSX.Element {
  return <Page title="Scores">{null}</Page>;
}
