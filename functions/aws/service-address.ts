import { setting } from './environment.ts';
import type { ServiceAddress } from './signed-client.ts';

/** Where this function finds a service, by the variables that the SDK goes by. */
export function addressOf(service: ServiceAddress['service']): ServiceAddress {
  const region = runtimeVariable('AWS_REGION');
  const credentials = {
    accessKeyId: runtimeVariable('AWS_ACCESS_KEY_ID'),
    secretAccessKey: runtimeVariable('AWS_SECRET_ACCESS_KEY'),
    sessionToken: process.env['AWS_SESSION_TOKEN'],
  };
  return { service, region, credentials, endpoint: endpointOf(service, region) };
}

function endpointOf(service: ServiceAddress['service'], region: string): string {
  if (service === 'execute-api') return setting('callbackUrl');
  return (
    process.env[`AWS_ENDPOINT_URL_${service.toUpperCase()}`] ||
    process.env['AWS_ENDPOINT_URL'] ||
    `https://${service}.${region}.${setting('urlSuffix')}`
  );
}

/** Lambda sets these once, for the whole life of an execution environment. */
function runtimeVariable(name: string): string {
  const value = process.env[name];
  if (value) return value;
  throw new Error(`${name} is not set. Run this function on Lambda, or with \`ghostloop dev\`.`);
}
