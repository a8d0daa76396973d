import { randomBytes } from 'node:crypto';
import type { Log } from '../log.ts';
import { ACCOUNT_ID } from '../stack/account.ts';
import type { Stack } from '../stack/stack.ts';
import type { ApplyUpdate } from '../stack/update.ts';
import type { Credentials } from '../types.ts';
import { compilePolicy, decide, type AccessRequest, type Statement } from './policy.ts';
import { roleStatements } from './roles.ts';

export interface Principal {
  /** A function's short name, or `deployer`. */
  readonly name: string;
  readonly credentials: Credentials;
  /** AWS's words for why the request is refused, which are also logged; or undefined. */
  refusal(request: AccessRequest): string | undefined;
}

const EVERYTHING = { Statement: { Effect: 'Allow', Action: '*', Resource: '*' } };

/** Who may call the AWS port. A caller is known by its access key; signatures are not checked. */
export class Principals {
  readonly deployer: Principal;
  readonly #byAccessKey = new Map<string, Principal>();
  #statementsByRole = new Map<string, Statement[]>();
  readonly #log: Log;

  constructor(log: Log) {
    this.#log = log;
    const arn = `arn:aws:iam::${ACCOUNT_ID}:user/deployer`;
    const everything = compilePolicy(EVERYTHING, arn);
    this.deployer = this.#add('deployer', arn, () => everything);
  }

  /** New policies bind the keys that are already given out, as IAM's do. */
  prepareUpdate(stack: Stack, roleArns: readonly string[]): ApplyUpdate {
    const statements = new Map(roleArns.map((arn) => [arn, roleStatements(stack, nameOf(arn))]));
    return () => {
      this.#statementsByRole = statements;
    };
  }

  assumeRole(roleArn: string, name: string, sessionName: string): Principal {
    const arn = `arn:aws:sts::${ACCOUNT_ID}:assumed-role/${nameOf(roleArn)}/${sessionName}`;
    return this.#add(name, arn, () => this.#statementsByRole.get(roleArn) ?? []);
  }

  identify(authorization = ''): Principal | undefined {
    const accessKeyId = /^AWS4-HMAC-SHA256 Credential=([^/]+)\//.exec(authorization)?.[1];
    return this.#byAccessKey.get(accessKeyId ?? '');
  }

  #add(name: string, arn: string, statements: () => Statement[]): Principal {
    const accessKeyId = `LOCAL${randomBytes(8).toString('hex').toUpperCase()}`;
    const principal: Principal = {
      name,
      credentials: { accessKeyId, secretAccessKey: 'not-a-secret' },
      refusal: (request) => {
        const decision = decide(statements(), request);
        if (decision === 'allowed') return undefined;
        const { action, resource } = request;
        const reason =
          decision === 'denied'
            ? 'with an explicit deny in an identity-based policy'
            : `because no identity-based policy allows the ${action} action`;
        const message = `User: ${arn} is not authorized to perform: ${action} on resource: ${resource} ${reason}`;
        this.#log.warnOnce(message, name);
        return message;
      },
    };
    this.#byAccessKey.set(accessKeyId, principal);
    return principal;
  }
}

function nameOf(roleArn: string): string {
  return roleArn.slice(roleArn.lastIndexOf('/') + 1);
}
