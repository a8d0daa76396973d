import type { JSX } from 'preact';
import { Page } from '../app/parts/page.tsx';

export default function ConsoleScreen(): JSX.Element {
  return <Page title="Console">{null}</Page>;
}
