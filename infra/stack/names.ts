import { Names, Stack } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';

/** Leaves room for a Region within 64 characters, the least that any named resource allows. */
const MAX_LENGTH = 40;

/**
 * A name that no other construct in the account and Region has. Some of CDK's own come from the
 * stack's id rather than its name, so one app deployed under two names would repeat them.
 */
export function regionalName(scope: Construct): string {
  return Names.uniqueResourceName(scope, { maxLength: MAX_LENGTH, separator: '-' });
}

/** The same across Regions, for CloudFront, whose names are the whole account's. */
export function globalName(scope: Construct): string {
  return `${regionalName(scope)}-${Stack.of(scope).region}`;
}
