import { join } from 'node:path';
import { EmulatorError } from '../emulator-error.ts';
import { QUOTAS } from '../quotas.ts';
import { REGION } from '../stack/account.ts';
import type { Addresses } from '../stack/addresses.ts';
import type { Credentials } from '../types.ts';
import type { FunctionConfig } from './function-config.ts';

const RESERVED =
  /^(_HANDLER|_X_AMZN_TRACE_ID|LAMBDA_(TASK_ROOT|RUNTIME_DIR)|AWS_((DEFAULT_)?REGION|EXECUTION_ENV|ACCESS_KEY(_ID)?|SECRET_ACCESS_KEY|SESSION_TOKEN|LAMBDA_(FUNCTION_(NAME|MEMORY_SIZE|VERSION)|INITIALIZATION_TYPE|LOG_(GROUP|STREAM)_NAME|RUNTIME_API|MAX_CONCURRENCY|METADATA_(API|TOKEN))))$/;
const REDIRECTS_THE_SDK = /^AWS_(ENDPOINT_URL|IGNORE_CONFIGURED_ENDPOINT_URLS)/;
const AWS_URL = /\w+:\/\/[\w.-]+\.(amazonaws\.com|on\.aws)\b/;

/** The template's variables with local addresses, refused where Lambda would refuse them. */
export function templateVariables(
  config: FunctionConfig,
  addresses: Addresses,
): Record<string, string> {
  if (Buffer.byteLength(JSON.stringify(config.variables)) > QUOTAS.lambda.environmentBytes) {
    throw new EmulatorError(`The variables of ${config.name} exceed Lambda's 4 KB. Shorten them.`);
  }
  const variables: Record<string, string> = {};
  for (const [key, awsValue] of Object.entries(config.variables)) {
    const value = addresses.localize(awsValue);
    if (RESERVED.test(key)) {
      throw new EmulatorError(`${config.name} sets ${key}, which Lambda reserves. Rename it.`);
    }
    if (REDIRECTS_THE_SDK.test(key) || AWS_URL.test(value)) {
      throw new EmulatorError(`${key} would send ${config.name} to a real host. Remove it.`);
    }
    variables[key] = value;
  }
  return variables;
}

/** What Lambda adds. Nothing is inherited, so the user's own AWS settings are out of reach. */
export function runtimeVariables(
  config: FunctionConfig,
  credentials: Credentials,
  awsUrl: string,
): Record<string, string> {
  const missingFile = join(config.codeDirectory, 'no-such-file');
  const { LogFormat, ApplicationLogLevel } = config.logging;
  return {
    _HANDLER: config.handler,
    LAMBDA_TASK_ROOT: config.codeDirectory,
    TZ: ':UTC',
    AWS_REGION: REGION,
    AWS_DEFAULT_REGION: REGION,
    AWS_EXECUTION_ENV: `AWS_Lambda_${config.runtime}`,
    AWS_LAMBDA_FUNCTION_NAME: config.physicalName,
    AWS_LAMBDA_FUNCTION_MEMORY_SIZE: String(config.memoryMb),
    AWS_LAMBDA_FUNCTION_VERSION: '$LATEST',
    AWS_LAMBDA_INITIALIZATION_TYPE: 'on-demand',
    AWS_LAMBDA_LOG_GROUP_NAME: config.logGroupName,
    ...(LogFormat === 'JSON' && {
      AWS_LAMBDA_LOG_FORMAT: LogFormat,
      AWS_LAMBDA_LOG_LEVEL: ApplicationLogLevel,
    }),
    AWS_ACCESS_KEY_ID: credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
    AWS_SESSION_TOKEN: 'local-session',
    AWS_ENDPOINT_URL: awsUrl,
    AWS_EC2_METADATA_DISABLED: 'true',
    // The warning would be about this machine's Node.js, not about the function's runtime.
    AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
    AWS_CONFIG_FILE: missingFile,
    AWS_SHARED_CREDENTIALS_FILE: missingFile,
  };
}
