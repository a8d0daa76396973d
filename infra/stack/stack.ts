import { Stack, type StackProps } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { fillFromContext, noteIgnoredContext, readContext } from './context.ts';
import { Ghostloop } from './ghostloop.ts';
import type { GhostloopProps } from './props.ts';

export const DEFAULT_STACK_NAME = 'Ghostloop';

/** The construct's props, together with any stack's, such as `env` and `tags`. */
export interface GhostloopStackProps extends GhostloopProps, StackProps {}

/**
 * A stack that holds the construct and its outputs. Props that the code leaves out may be given
 * as context: `cdk deploy -c stackName=Trial -c keepData=false`.
 *
 * @example
 * new GhostloopStack(new App(), 'MyGame', { bundle: await bundleGames() });
 */
export class GhostloopStack extends Stack {
  /** The construct, for its addresses, table and bus. */
  readonly ghostloop: Ghostloop;

  constructor(scope: Construct, id: string, props: GhostloopStackProps) {
    const context = readContext(scope);
    const chosen = fillFromContext(props, context);
    super(scope, id, { description: 'Ghostloop: multiplayer browser games on Lambda', ...chosen });
    noteIgnoredContext(this, props, context);
    refuseNamesake(this, scope);
    const deployment = chosen.deployment ?? this.stackName;
    // The id is part of every logical id: changing it would replace the table.
    this.ghostloop = new Ghostloop(this, 'Platform', { ...chosen, deployment });
    this.ghostloop.addOutputs();
  }
}

/** `-c stackName` reaches every stack of an app, and one would then be deployed over another. */
function refuseNamesake(stack: Stack, scope: Construct): void {
  const namesake = scope.node.children.find(
    (other) =>
      other !== stack &&
      Stack.isStack(other) &&
      other.stackName === stack.stackName &&
      other.environment === stack.environment,
  );
  if (namesake) {
    throw new Error(
      `${namesake.node.id} and ${stack.node.id} are both named ${stack.stackName}. ` +
        'Leave out -c stackName, or give each its own stackName in the app.',
    );
  }
}
