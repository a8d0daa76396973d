import type { ComponentChildren, JSX } from 'preact';
import { Icon } from './icon.tsx';
import './page.css';
import { ScreenTitle } from './screen-title.tsx';

/** The frame of every screen that is not a match. */
export function Page({
  title,
  isWide,
  children,
}: {
  title: string;
  isWide?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <main class={isWide ? 'page wide' : 'page'}>
      <header>
        <a class="icon-button" href="#/" aria-label="Home">
          <Icon name="back" />
        </a>
        <ScreenTitle text={title} />
      </header>
      {children}
    </main>
  );
}

export function Problem({ text }: { text: string | undefined }): JSX.Element | null {
  return text === undefined ? null : (
    <p class="problem" role="alert">
      {text}
    </p>
  );
}

export function Tabs<Name extends string>({
  labels,
  chosen,
  onChoose,
}: {
  labels: readonly (readonly [Name, string])[];
  chosen: Name;
  onChoose: (name: Name) => void;
}): JSX.Element {
  return (
    <div class="tabs">
      {labels.map(([name, label]) => (
        <button
          key={name}
          type="button"
          aria-pressed={name === chosen}
          onClick={() => onChoose(name)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}
