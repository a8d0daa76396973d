import { Token } from 'aws-cdk-lib/core';
import type { DeploymentProps } from './props.ts';

/** CloudFront takes certificates from this Region alone. */
export const CERTIFICATE_REGION = 'us-east-1';

const DOMAIN_NAME = /^(?=.{1,253}$)([a-z\d]([a-z\d-]{0,61}[a-z\d])?\.)+[a-z][a-z\d-]*[a-z\d]$/;
const CERTIFICATE_ARN = /^arn:[\w-]+:acm:([\w-]+):\d{12}:certificate\/[\w-]+$/;

/** What is wrong with the props that say where the site is, and which pages may call it. */
export function findAddressMistakes(props: DeploymentProps, region: string): string[] {
  return [
    ...nameMistakes(props),
    ...certificateMistakes(props, region),
    ...zoneMistakes(props),
    ...(props.allowedOrigins ?? []).flatMap(originMistakes),
  ];
}

function nameMistakes(props: DeploymentProps): string[] {
  const { domainName } = props;
  if (domainName === undefined) {
    return (['certificateArn', 'hostedZoneId', 'hostedZoneName'] as const)
      .filter((name) => props[name] !== undefined)
      .map((name) => `${name} is of no use without domainName. Add that, or leave it out.`);
  }
  if (!isKnown(domainName) || DOMAIN_NAME.test(domainName)) return [];
  return [
    `domainName is "${domainName}". Give a bare name in lower case, such as play.example.com.`,
  ];
}

function certificateMistakes(props: DeploymentProps, region: string): string[] {
  const { domainName, certificateArn, hostedZoneId, hostedZoneName } = props;
  if (certificateArn !== undefined)
    return isKnown(certificateArn) ? arnMistakes(certificateArn) : [];
  if (domainName === undefined) return [];
  const fix = `Request one in ${CERTIFICATE_REGION}, and give its certificateArn`;
  if (isKnown(region) && region !== CERTIFICATE_REGION) {
    return [`domainName needs a certificate, which a stack in ${region} cannot make. ${fix}.`];
  }
  if ((hostedZoneId ?? hostedZoneName) !== undefined) return [];
  return [
    `domainName needs a certificate. ${fix}. For a stack in that Region, hostedZoneId and ` +
      'hostedZoneName are enough.',
  ];
}

function arnMistakes(arn: string): string[] {
  const region = CERTIFICATE_ARN.exec(arn)?.[1];
  if (region === CERTIFICATE_REGION) return [];
  return [
    region === undefined
      ? `certificateArn is "${arn}". Give arn:aws:acm:${CERTIFICATE_REGION}:ACCOUNT:certificate/ID.`
      : `certificateArn is in ${region}, where CloudFront cannot use it. ` +
        `Request one in ${CERTIFICATE_REGION}, whatever the stack's Region.`,
  ];
}

function zoneMistakes({ domainName, hostedZoneId, hostedZoneName }: DeploymentProps): string[] {
  const mistakes: string[] = [];
  if ((hostedZoneId === undefined) !== (hostedZoneName === undefined)) {
    mistakes.push(
      'A hosted zone needs both hostedZoneId and hostedZoneName. Give both, or neither.',
    );
  }
  if (hostedZoneId !== undefined && isKnown(hostedZoneId) && !/^Z[A-Z\d]+$/.test(hostedZoneId)) {
    mistakes.push(`hostedZoneId is "${hostedZoneId}". Give the zone's id, which starts with Z.`);
  }
  if (domainName !== undefined && hostedZoneName !== undefined && isKnown(hostedZoneName)) {
    const zone = bareZoneName(hostedZoneName);
    if (DOMAIN_NAME.test(domainName) && !`.${domainName}`.endsWith(`.${zone}`)) {
      mistakes.push(
        `domainName ${domainName} is outside the zone ${zone}. ` +
          `Give a name such as play.${zone}, or the zone that holds this one.`,
      );
    }
  }
  return mistakes;
}

/** Route 53 lists a zone's name with a final dot. */
export function bareZoneName(name: string): string {
  return isKnown(name) ? name.toLowerCase().replace(/\.$/, '') : name;
}

/** Browsers send an origin in just one spelling, which no other would match. */
function originMistakes(origin: string): string[] {
  const isWeb = /^https?:\/\/[^*]+$/.test(origin) && URL.canParse(origin);
  const proper = isWeb ? new URL(origin).origin : 'https://example.com';
  if (!isKnown(origin) || origin === proper) return [];
  return [`allowedOrigins has "${origin}". Give an origin alone, such as ${proper}.`];
}

/** A value that comes from another resource is not known until the deploy. */
function isKnown(value: string): boolean {
  return !Token.isUnresolved(value);
}
