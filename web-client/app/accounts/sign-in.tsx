import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { getAccount } from '../../../engine/contracts/api/accounts.ts';
import { Accounts } from '../../sdk/api/accounts.ts';
import type { ApiClient } from '../../sdk/index.ts';
import { Field, Form } from '../parts/form.tsx';
import { Tabs } from '../parts/page.tsx';
import { NewPassword, Password } from './password-fields.tsx';

const LABELS = { add: 'Add a login', enter: 'Sign in', recover: 'Forgot password' } as const;

const SUBMITS = { add: 'Save login', enter: 'Sign in now', recover: 'Set new password' } as const;

type Way = keyof typeof LABELS;

interface Props {
  readonly isGuest: boolean;
  readonly onChange: () => void;
  readonly onCode: (recoveryCode: string) => void;
}

/** The ways from being a guest, or nobody, to having a login. */
export function SignIn({ isGuest, onChange, onCode }: Props): JSX.Element {
  const ways: Way[] = isGuest ? ['add', 'enter', 'recover'] : ['enter', 'recover'];
  const [way, setWay] = useState<Way>(isGuest ? 'add' : 'enter');
  const submit = async (api: ApiClient, field: (name: string) => string): Promise<void> => {
    const accounts = new Accounts(api);
    if (way === 'enter') await accounts.signIn(field('login'), field('password'));
    else if (way === 'add') onCode(await accounts.signUp(field('login'), field('newPassword')));
    else onCode(await accounts.recover(field('login'), field('code'), field('newPassword')));
  };
  return (
    <section>
      <Tabs
        labels={ways.map((name) => [name, LABELS[name]] as const)}
        chosen={way}
        onChoose={setWay}
      />
      {isGuest && (
        <p class="faint">
          {way === 'add'
            ? 'Keep everything that you have, and play on other devices too.'
            : "This guest's scores and friends are left behind when you sign in."}
        </p>
      )}
      <Form key={way} submit={SUBMITS[way]} onSubmit={submit} onDone={onChange}>
        <Field label="Login" name="login" autoComplete="username" />
        {way === 'recover' && <Field label="Recovery code" name="code" autoComplete="off" />}
        {way === 'enter' ? <Password /> : <NewPassword />}
      </Form>
    </section>
  );
}

export function SignedOut(props: { hasLapsed: boolean; onChange: () => void }): JSX.Element {
  const becomeGuest = (api: ApiClient): Promise<unknown> => {
    api.token = undefined;
    return api.call(getAccount, {});
  };
  return (
    <section>
      <p>
        {props.hasLapsed
          ? 'You were signed out. Sign in again, or start afresh as a guest.'
          : 'New here? Start as a guest, and add a login whenever you like.'}
      </p>
      <Form submit="Continue as a guest" onSubmit={becomeGuest} onDone={props.onChange} />
    </section>
  );
}
