// The CDK app that cdk.json names. It deploys the project in the current folder.
import { createCheckedApp } from './checked-app.ts';
import { bundleGames, GhostloopStack } from './index.ts';

new GhostloopStack(createCheckedApp(), 'Ghostloop', { bundle: await bundleGames() });
