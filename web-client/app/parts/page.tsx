import type { ComponentChildren, JSX } from 'preact';
import './page.css';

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
        <h1>{title}</h1>
        <a class="button quiet" href="#/">
          Home
        </a>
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
    <nav class="tabs">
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
    </nav>
  );
}
