import * as v from 'valibot';
import { EmulatorError } from '../emulator-error.ts';
import type { Stack } from '../stack/stack.ts';
import { compilePolicy, type Statement } from './policy.ts';

const roleSchema = v.object({
  ManagedPolicyArns: v.optional(v.array(v.string()), []),
  Policies: v.optional(v.array(v.object({ PolicyDocument: v.unknown() })), []),
});
const policySchema = v.object({
  Roles: v.optional(v.array(v.string()), []),
  PolicyDocument: v.unknown(),
});

const BASIC_EXECUTION_ARN = 'arn:aws:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole';
const BASIC_EXECUTION = {
  Statement: {
    Effect: 'Allow',
    Action: ['logs:CreateLogGroup', 'logs:CreateLogStream', 'logs:PutLogEvents'],
    Resource: '*',
  },
};

/** Every statement that binds a role: inline, attached and managed. */
export function roleStatements(stack: Stack, roleName: string): Statement[] {
  const role = stack.resources('AWS::IAM::Role', roleSchema).find(({ ref }) => ref === roleName);
  if (!role) throw new EmulatorError(`The role ${roleName} must be defined in the same stack.`);
  const { ManagedPolicyArns, Policies } = role.properties;
  const attached = ['AWS::IAM::Policy', 'AWS::IAM::ManagedPolicy']
    .flatMap((type) => stack.resources(type, policySchema))
    .filter(
      ({ ref, properties }) =>
        properties.Roles.includes(roleName) || ManagedPolicyArns.includes(ref),
    );
  const foreignArns = ManagedPolicyArns.filter((arn) => !attached.some(({ ref }) => ref === arn));
  return [
    ...Policies.flatMap(({ PolicyDocument }) => compilePolicy(PolicyDocument, role.logicalId)),
    ...attached.flatMap((each) => compilePolicy(each.properties.PolicyDocument, each.logicalId)),
    ...foreignArns.flatMap((arn) => awsManagedPolicy(arn, role.logicalId)),
  ];
}

function awsManagedPolicy(arn: string, roleId: string): Statement[] {
  if (arn === BASIC_EXECUTION_ARN) return compilePolicy(BASIC_EXECUTION, arn);
  throw new EmulatorError(
    `The emulator does not know what ${arn} grants to ${roleId}. Grant the actions themselves.`,
  );
}
