import { h, type ComponentChildren, type JSX } from 'preact';
import type { ApiClient } from '../../sdk/index.ts';
import { Problem } from './page.tsx';
import { useAction } from './use-api.ts';

interface Props {
  /** The text of its button. */
  readonly submit: string;
  readonly onSubmit: (api: ApiClient, field: (name: string) => string) => Promise<unknown>;
  readonly onDone?: () => void;
  readonly children?: ComponentChildren;
}

/** A form that makes a call. What was typed stays if the call is refused. */
export function Form({ submit, onSubmit, onDone, children }: Props): JSX.Element {
  const { isBusy, problem, run } = useAction(onDone);
  const send = (form: HTMLFormElement): void => {
    const data = new FormData(form);
    const field = (name: string): string => {
      const value = data.get(name);
      return typeof value === 'string' ? value : '';
    };
    run((api) => onSubmit(api, field).then(() => form.reset()));
  };
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        send(event.currentTarget);
      }}
    >
      {children}
      <Problem text={problem} />
      <button class="button" disabled={isBusy}>
        {submit}
      </button>
    </form>
  );
}

interface FieldProps {
  readonly label: string;
  readonly name: string;
  readonly type?: 'text' | 'password' | 'number' | 'datetime-local';
  readonly autoComplete?: string;
  readonly defaultValue?: string;
  readonly isOptional?: boolean;
}

export function Field({ label, isOptional, type = 'text', ...rest }: FieldProps): JSX.Element {
  const attributes = { ...rest, type, required: !isOptional, autoCapitalize: 'off' };
  return (
    <label>
      {label}
      {h('input', attributes)}
    </label>
  );
}
