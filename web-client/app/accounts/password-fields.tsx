import type { JSX } from 'preact';
import { MIN_PASSWORD_CHARACTERS } from '../../../engine/contracts/api/accounts.ts';
import { Field } from '../parts/form.tsx';

export function Password({ label = 'Password' }: { label?: string }): JSX.Element {
  return <Field label={label} name="password" type="password" autoComplete="current-password" />;
}

export function NewPassword(): JSX.Element {
  const label = `New password (${MIN_PASSWORD_CHARACTERS} characters or more)`;
  return <Field label={label} name="newPassword" type="password" autoComplete="new-password" />;
}
