import type { JSX } from 'preact';
import { Page } from '../parts/page.tsx';

export default function AccountScreen(): JSX.Element {
  return <Page title="Account">{null}</Page>;
}
