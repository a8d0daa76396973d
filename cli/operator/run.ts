import { nameOf, type User } from '../../functions/store/accounts/users.ts';
import { newId } from '../../functions/store/secrets.ts';
import type { Store } from '../../functions/store/store.ts';
import { operatorLink, operatorsOf, setOperator } from './operators.ts';
import { withStore } from './with-store.ts';

const LINK_MINUTES = 15;

export interface OperatorFlags {
  readonly table: string;
  readonly region?: string;
  readonly url?: string;
}

export async function runAdd(idOrLogin: string | undefined, flags: OperatorFlags): Promise<void> {
  if (idOrLogin === undefined) return addNew(flags);
  const user = await onTable(flags, (store) => setOperator(store, idOrLogin, true, Date.now()));
  console.log(`${describe(user)} is an operator.`);
}

export async function runRemove(idOrLogin: string, flags: OperatorFlags): Promise<void> {
  const user = await onTable(flags, (store) => setOperator(store, idOrLogin, false, Date.now()));
  console.log(`${describe(user)} is not an operator.`);
}

export function runList(flags: OperatorFlags): Promise<void> {
  return onTable(flags, async (store) => {
    for await (const user of operatorsOf(store)) console.log(describe(user));
  });
}

async function addNew(flags: OperatorFlags): Promise<void> {
  if (flags.url === undefined) {
    throw new Error("Name a user, or give --url (the stack's output PlayUrl) for a sign-in link.");
  }
  const request = { userId: newId(), siteUrl: flags.url, lifeMs: LINK_MINUTES * 60_000 };
  const link = await onTable(flags, (store) => operatorLink(store, request, Date.now()));
  console.log(`${request.userId} is a new operator. This link signs them in once, within ${LINK_MINUTES} minutes:

  ${link}

Then add a login on the Account screen, to be able to sign in again.`);
}

function describe(user: User): string {
  return `${user.userId} (${user.login ?? nameOf(user)})`;
}

/** With no credentials given, the SDK finds the deployer's own, as `cdk deploy` does. */
async function onTable<Result>(
  { table, region }: OperatorFlags,
  work: (store: Store) => Promise<Result>,
): Promise<Result> {
  try {
    return await withStore({ region }, table, work);
  } catch (error) {
    const advice = error instanceof Error && adviceOn(error, table);
    throw advice ? new Error(advice, { cause: error }) : error;
  }
}

function adviceOn({ name, message }: Error, table: string): string | undefined {
  if (name === 'ResourceNotFoundException')
    return `There is no table "${table}" in this account and region. Give the stack's output TableName, and check --region.`;
  if (name === 'CredentialsProviderError')
    return `${message}. Sign in to AWS as for cdk deploy, or set AWS_PROFILE.`;
  if (message === 'Region is missing') return 'No AWS region is set. Give --region.';
  return undefined;
}
