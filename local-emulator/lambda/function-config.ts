import { basename } from 'node:path';
import * as v from 'valibot';
import { EmulatorError } from '../emulator-error.ts';
import { QUOTAS } from '../quotas.ts';
import { regionalArn } from '../stack/account.ts';
import { narrowResource, type Resource, type Stack } from '../stack/stack.ts';
import { notModelled } from '../stack/template.ts';
import { wildcard } from '../wildcard.ts';

export const APPLICATION_LOG_LEVELS = ['TRACE', 'DEBUG', 'INFO', 'WARN', 'ERROR', 'FATAL'] as const;

const taggedSchema = v.looseObject({
  Tags: v.optional(v.array(v.object({ Key: v.string(), Value: v.string() })), []),
});

const loggingSchema = v.object({
  LogFormat: v.optional(v.picklist(['Text', 'JSON']), 'Text'),
  ApplicationLogLevel: v.optional(v.picklist(APPLICATION_LOG_LEVELS), 'INFO'),
  SystemLogLevel: v.optional(v.picklist(['DEBUG', 'INFO', 'WARN']), 'INFO'),
  LogGroup: v.optional(v.string()),
});

const functionSchema = v.object({
  Runtime: v.pipe(v.string(), v.startsWith('nodejs', 'Only Node.js runtimes are modelled.')),
  Code: v.object({ S3Key: v.string() }, 'The code must be an asset.'),
  Handler: v.string(),
  Role: v.string(),
  Architectures: v.optional(v.tuple([v.picklist(['arm64', 'x86_64'])]), ['x86_64']),
  MemorySize: v.optional(v.pipe(v.number(), v.minValue(128), v.maxValue(10_240)), 128),
  Timeout: v.optional(
    v.pipe(v.number(), v.minValue(1), v.maxValue(QUOTAS.lambda.timeoutSeconds)),
    3,
  ),
  Environment: v.optional(v.object({ Variables: v.record(v.string(), v.string()) })),
  LoggingConfig: v.optional(loggingSchema, {}),
  RecursiveLoop: v.optional(v.picklist(['Allow', 'Terminate']), 'Terminate'),
  ReservedConcurrentExecutions: v.optional(v.number()),
  Layers: notModelled('Layers'),
  DeadLetterConfig: notModelled('Dead-letter queues'),
});

const invokeConfigSchema = v.object({
  FunctionName: v.string(),
  MaximumRetryAttempts: v.optional(v.picklist([0, 1, 2])),
  MaximumEventAgeInSeconds: v.optional(
    v.pipe(v.number(), v.minValue(60), v.maxValue(QUOTAS.lambda.eventAgeSeconds)),
  ),
  DestinationConfig: notModelled('Destinations'),
});

const permissionSchema = v.object({
  FunctionName: v.string(),
  Action: v.string(),
  Principal: v.string(),
  SourceArn: v.optional(v.string(), '*'),
});

export interface FunctionConfig {
  /** The value of its `Name` tag. */
  readonly name: string;
  readonly physicalName: string;
  readonly arn: string;
  readonly roleArn: string;
  readonly runtime: string;
  readonly codeDirectory: string;
  readonly handler: string;
  readonly architecture: 'arm64' | 'x86_64';
  readonly memoryMb: number;
  readonly timeoutMs: number;
  readonly variables: Readonly<Record<string, string>>;
  readonly logging: v.InferOutput<typeof loggingSchema>;
  readonly logGroupName: string;
  readonly allowsRecursion: boolean;
  readonly reservedConcurrency: number | undefined;
  readonly asyncRetries: number;
  readonly eventAgeMs: number;
  /** The routes from which API Gateway may invoke it. */
  readonly gatewaySources: readonly RegExp[];
}

/** The functions to run. One with no `Name` tag is a helper of CDK's. */
export function readFunctionConfigs(stack: Stack): FunctionConfig[] {
  const configs = stack.resources('AWS::Lambda::Function', taggedSchema).flatMap((resource) => {
    const name = resource.properties.Tags.find(({ Key }) => Key === 'Name')?.Value;
    return name === undefined ? [] : [readConfig(stack, name, resource)];
  });
  const names = configs.map(({ name }) => name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated === undefined) return configs;
  throw new EmulatorError(`Two functions have the tag Name=${repeated}. Give each its own.`);
}

/** What an execution environment is made from. An asset's folder is named after its hash. */
export function revisionOf(config: FunctionConfig): string {
  const { codeDirectory, handler, runtime, memoryMb, timeoutMs, variables, logging } = config;
  const code = basename(codeDirectory);
  return JSON.stringify([code, handler, runtime, memoryMb, timeoutMs, variables, logging]);
}

function readConfig(stack: Stack, name: string, resource: Resource<unknown>): FunctionConfig {
  const { ref, properties } = narrowResource(resource, functionSchema);
  const arn = regionalArn('lambda', `function:${ref}`);
  const isOurs = ({ FunctionName }: { FunctionName: string }): boolean =>
    FunctionName === ref || FunctionName === arn;
  const invokeConfig = stack
    .resources('AWS::Lambda::EventInvokeConfig', invokeConfigSchema)
    .map((each) => each.properties)
    .find(isOurs);
  const gatewaySources = stack
    .resources('AWS::Lambda::Permission', permissionSchema)
    .map((each) => each.properties)
    .filter((each) => isOurs(each) && each.Principal === 'apigateway.amazonaws.com')
    .filter(({ Action }) => wildcard(Action).test('lambda:InvokeFunction'))
    .map(({ SourceArn }) => wildcard(SourceArn));
  return {
    name,
    physicalName: ref,
    arn,
    roleArn: properties.Role,
    runtime: properties.Runtime,
    codeDirectory: stack.assetDirectory(properties.Code.S3Key),
    handler: properties.Handler,
    architecture: properties.Architectures[0],
    memoryMb: properties.MemorySize,
    timeoutMs: properties.Timeout * 1000,
    variables: properties.Environment?.Variables ?? {},
    logging: properties.LoggingConfig,
    logGroupName: properties.LoggingConfig.LogGroup ?? `/aws/lambda/${ref}`,
    allowsRecursion: properties.RecursiveLoop === 'Allow',
    reservedConcurrency: properties.ReservedConcurrentExecutions,
    asyncRetries: invokeConfig?.MaximumRetryAttempts ?? 2,
    eventAgeMs: (invokeConfig?.MaximumEventAgeInSeconds ?? QUOTAS.lambda.eventAgeSeconds) * 1000,
    gatewaySources,
  };
}
