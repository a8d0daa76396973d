import type { AlarmsView, DashboardView, WidgetView } from '../view.ts';
import { element } from './element.ts';
import { Graph } from './graph.ts';

const REFRESH_MS = 2000;

type Update = (widget: WidgetView, timesMs: readonly number[]) => void;

const range = document.querySelector('select');
let updates: Update[] | undefined;

async function refresh(): Promise<void> {
  try {
    const response = await fetch(`/dashboard/view?windowMs=${range?.value}`);
    const view: DashboardView = await response.json();
    updates ??= layOut(view);
    view.widgets.forEach((widget, index) => updates?.[index]?.(widget, view.timesMs));
    showStatus('OK', 'live');
  } catch {
    showStatus('ALARM', 'the emulator is not answering');
  }
}

function showStatus(state: string, text: string): void {
  const status = document.querySelector('output');
  status?.setAttribute('data-state', state);
  status?.replaceChildren(text);
}

function layOut({ title, widgets }: DashboardView): Update[] {
  const main = document.querySelector('main');
  document.title = `${title} dashboard`;
  document.querySelector('h1')?.append(title);
  if (widgets.length === 0) main?.before(element('p', 'The template has no dashboard.'));
  return widgets.map((widget) => {
    const section = element('section');
    const start = widget.x === undefined ? 'auto' : widget.x + 1;
    section.className = widget.kind;
    section.style.setProperty('--columns', `${start} / span ${widget.width}`);
    main?.append(section);
    return mount(section, widget);
  });
}

function mount(section: HTMLElement, first: WidgetView): Update {
  const graph = first.kind === 'graph' ? new Graph(section, first, first.height) : undefined;
  if (first.kind === 'text') section.append(...markdownBlocks(first.markdown));
  return (widget, timesMs) => {
    if (widget.kind === 'graph') graph?.update(widget, timesMs);
    if (widget.kind === 'alarms')
      section.replaceChildren(element('h3', widget.title), list(widget));
  };
}

function list({ alarms }: AlarmsView): HTMLElement {
  const entries = alarms.map(({ name, description, state }) => {
    const entry = element('li', name, element('small', state.replace('_', ' ')));
    entry.title = description;
    entry.dataset.state = state;
    return entry;
  });
  return element('ul', ...entries);
}

/** Headings and paragraphs. Emphasis and links show as their text. */
function markdownBlocks(markdown: string): HTMLElement[] {
  return markdown
    .split('\n')
    .map((line) => line.replaceAll(/\[([^\]]*)\]\([^)]*\)/g, '$1').replaceAll(/\*\*|`/g, ''))
    .filter((line) => line.trim() !== '')
    .map((line) => element(line.startsWith('#') ? 'h2' : 'p', line.replace(/^#+\s*/, '')));
}

range?.addEventListener('change', () => void refresh());
// A tab in the background should cost the emulator's thread nothing.
setInterval(() => document.hidden || void refresh(), REFRESH_MS);
void refresh();
