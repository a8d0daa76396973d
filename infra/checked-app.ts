import { App, Validations, type AppProps } from 'aws-cdk-lib/core';
import { AwsSolutionsChecks } from 'cdk-nag';

/** An app whose synthesis fails on a finding of cdk-nag or of CDK's own template validation. */
export function createCheckedApp(props: AppProps = {}): App {
  const context = { '@aws-cdk/core:validateAgainstDefaultRules': true, ...props.context };
  const app = new App({ ...props, context });
  Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
  return app;
}
