import type { ShownMistake, Trouble } from './messages.ts';

const STYLE = `
  dialog {
    box-sizing: border-box; width: min(46rem, 100vw - 1rem); max-width: none;
    max-height: calc(100dvh - 1rem); margin: 0.5rem auto auto; padding: 1rem; overflow: auto;
    border: 0; border-top: 4px solid #fb7185; border-radius: 0.5rem;
    background: #1b1720; color: #f8f5fa; font: 1rem/1.4 system-ui, sans-serif;
    outline: 0; overflow-wrap: anywhere; user-select: text; touch-action: pan-y;
  }
  dialog::backdrop { background: #000a; }
  h2 { margin: 0 0 0.75rem; font-size: 1.05rem; color: #fda4af; }
  article { margin-bottom: 1rem; }
  p { margin: 0.25rem 0; white-space: pre-wrap; }
  pre, .place, .caller { font: 0.85rem/1.5 ui-monospace, monospace; }
  pre { margin: 0.5rem 0; padding: 0.5rem; border-radius: 0.25rem; background: #0e0b12; white-space: pre-wrap; }
  mark { background: none; color: #fda4af; text-decoration: underline; }
  .place { color: #fcd34d; }
  .caller, .number { color: #b9b0c4; }
  button {
    min-height: 2.75rem; padding: 0 1.25rem; border: 1px solid #8d8399; border-radius: 0.5rem;
    background: none; color: inherit; font: inherit;
  }`;

let shown = '[]';
let host: HTMLElement | undefined;

/** Lays the errors over the page. Once closed, the panel stays away until they change. */
export function showTroubles(troubles: readonly Trouble[]): void {
  if (JSON.stringify(troubles) === shown) return;
  shown = JSON.stringify(troubles);
  host?.remove();
  if (troubles.length === 0) return;
  const close = element('button', 'Close');
  const dialog = element('dialog', ...troubles.flatMap(describeTrouble), close);
  dialog.setAttribute('aria-label', 'Errors');
  // Or the browser would scroll down to the button.
  Object.assign(dialog, { tabIndex: -1, autofocus: true });
  close.addEventListener('click', () => dialog.close());
  // Outside the body and in a tree of its own, so that neither the app nor its styles touch it.
  host = document.documentElement.appendChild(document.createElement('ghostloop-errors'));
  host.attachShadow({ mode: 'open' }).append(element('style', STYLE), dialog);
  keepOnTop(host, dialog);
}

/** The app opens a dialog of its own when an error ends the match, and the last to open wins. */
function keepOnTop(owner: HTMLElement, dialog: HTMLDialogElement): void {
  const raise = (): void => {
    dialog.close();
    dialog.showModal();
    dialog.focus();
    dialog.scrollTop = 0;
  };
  const observer = new MutationObserver(() => {
    if (owner.isConnected && dialog.open) raise();
    else observer.disconnect();
  });
  observer.observe(document.documentElement, { subtree: true, attributeFilter: ['open'] });
  raise();
}

function describeTrouble({ heading, mistakes }: Trouble): HTMLElement[] {
  return [element('h2', heading), ...mistakes.map(describeMistake)];
}

function describeMistake({ place, message, excerpt, callers }: ShownMistake): HTMLElement {
  const article = element('article', styled('p', 'place', place), element('p', message));
  if (excerpt) {
    const number = styled('span', 'number', `${excerpt.line} | `);
    article.append(element('pre', number, excerpt.before, element('mark', excerpt.after)));
  }
  article.append(...callers.map((caller) => styled('p', 'caller', `called from ${caller}`)));
  return article;
}

/** Strings become text nodes, never markup. */
function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function styled(tag: 'p' | 'span', className: string, text: string): HTMLElement {
  return Object.assign(element(tag, text), { className });
}
