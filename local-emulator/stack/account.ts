export const ACCOUNT_ID = '123456789012';
export const REGION = 'us-east-1';

export function regionalArn(service: string, resource: string): string {
  return `arn:aws:${service}:${REGION}:${ACCOUNT_ID}:${resource}`;
}

export function apiDomain(apiId: string): string {
  return `${apiId}.execute-api.${REGION}.amazonaws.com`;
}
