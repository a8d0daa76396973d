import { WebSocketApi, WebSocketStage } from 'aws-cdk-lib/aws-apigatewayv2';
import { WebSocketLambdaIntegration } from 'aws-cdk-lib/aws-apigatewayv2-integrations';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { Validations } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import type { Settings } from './settings.ts';
import { socketThrottle } from './throttles.ts';

/** The WebSocket API that players' commands and views travel through. */
export function createSocketStage(
  scope: Construct,
  gateway: IFunction,
  settings: Settings,
): WebSocketStage {
  // An integration shared by several routes may get an invoke permission for only the first.
  const api = new WebSocketApi(scope, 'SocketApi', {
    apiName: `${settings.deployment}-socket`,
    connectRouteOptions: { integration: new WebSocketLambdaIntegration('Connect', gateway) },
    defaultRouteOptions: { integration: new WebSocketLambdaIntegration('Message', gateway) },
    disconnectRouteOptions: { integration: new WebSocketLambdaIntegration('Disconnect', gateway) },
  });
  const stage = new WebSocketStage(scope, 'SocketStage', {
    webSocketApi: api,
    stageName: 'play',
    autoDeploy: true,
    throttle: socketThrottle(settings),
  });
  Validations.of(api).acknowledge({
    id: 'AwsSolutions-APIG4',
    reason:
      'The gateway function admits a connection only for a single-use ticket. ' +
      'WebSocket routes other than $connect cannot have an authorizer.',
  });
  Validations.of(stage).acknowledge({
    id: 'AwsSolutions-APIG1',
    reason:
      'Access logs would bill a line for every message, and need a role on the API Gateway ' +
      'account, which all stacks in the Region share.',
  });
  return stage;
}
