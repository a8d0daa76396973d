import type { Construct } from 'constructs';
import type { DeploymentProps } from './stack/props.ts';
import { DEFAULT_STACK_NAME } from './stack/stack.ts';

/** Reads the choices given as `cdk deploy -c NAME=VALUE`, or under "context" in cdk.json. */
export function readContext(scope: Construct): DeploymentProps & { stackName: string } {
  const text = (name: string): string | undefined => {
    const value: string | number | boolean | undefined = scope.node.tryGetContext(name);
    return value?.toString();
  };
  const number = (name: string): number | undefined =>
    text(name) === undefined ? undefined : Number(text(name));

  const keepData = text('keepData') ?? 'true';
  if (keepData !== 'true' && keepData !== 'false') {
    throw new Error(`keepData is "${keepData}". Give true or false.`);
  }
  return {
    stackName: text('stackName') ?? DEFAULT_STACK_NAME,
    keepData: keepData === 'true',
    alarmTopicArn: text('alarmTopicArn'),
    monthlyBudgetUsd: number('monthlyBudgetUsd'),
    budgetEmail: text('budgetEmail'),
    apiGatewayRateQuota: number('apiGatewayRateQuota'),
    masterMemoryMb: number('masterMemoryMb'),
    slaveMemoryMb: number('slaveMemoryMb'),
    gatewayMemoryMb: number('gatewayMemoryMb'),
    apiMemoryMb: number('apiMemoryMb'),
    masterTimeoutSeconds: number('masterTimeoutSeconds'),
  };
}
