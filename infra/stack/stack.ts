import { CfnOutput, Stack } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { Ghostloop } from './ghostloop.ts';
import type { GhostloopProps } from './props.ts';

export const DEFAULT_STACK_NAME = 'Ghostloop';

/** The stack that `cdk deploy` ships and the emulator boots from: the construct and its outputs. */
export class GhostloopStack extends Stack {
  constructor(scope: Construct, id: string, props: GhostloopProps) {
    super(scope, id, { description: 'Ghostloop: multiplayer browser games on Lambda' });
    const platform = new Ghostloop(this, 'Platform', props);
    const outputs = [
      ['PlayUrl', platform.url, 'The address to play at'],
      ['ApiUrl', platform.apiUrl, 'The HTTP API'],
      ['SocketUrl', platform.socketUrl, 'The WebSocket API'],
      ['DashboardUrl', platform.dashboardUrl, 'The CloudWatch dashboard'],
      ['TableName', platform.table.tableName, 'The table, for ghostloop operator'],
    ] as const;
    for (const [name, value, description] of outputs) {
      new CfnOutput(this, name, { value, description });
    }
    if (platform.bus) {
      const description = "The bus that gets joins, results and games' events";
      new CfnOutput(this, 'EventBusName', { value: platform.bus.eventBusName, description });
    }
  }
}
