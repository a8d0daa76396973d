import {
  Certificate,
  CertificateValidation,
  type ICertificate,
} from 'aws-cdk-lib/aws-certificatemanager';
import type { Distribution } from 'aws-cdk-lib/aws-cloudfront';
import {
  AaaaRecord,
  ARecord,
  HostedZone,
  RecordTarget,
  type IHostedZone,
} from 'aws-cdk-lib/aws-route53';
import { CloudFrontTarget } from 'aws-cdk-lib/aws-route53-targets';
import { CfnRule, Fn, Stack, Token } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { bareZoneName, CERTIFICATE_REGION } from './address-mistakes.ts';
import type { DeploymentProps } from './props.ts';

/** The site's own name, and what goes with it. */
export interface Domain {
  readonly name: string;
  readonly certificate: ICertificate;
  readonly zone: IHostedZone | undefined;
}

/** Takes props that have been checked. It looks nothing up, so synthesis needs no account. */
export function createDomain(scope: Construct, props: DeploymentProps): Domain | undefined {
  const { domainName: name, certificateArn, hostedZoneId, hostedZoneName } = props;
  if (name === undefined) return undefined;
  const zone =
    hostedZoneId === undefined || hostedZoneName === undefined
      ? undefined
      : HostedZone.fromHostedZoneAttributes(scope, 'Zone', {
          hostedZoneId,
          zoneName: bareZoneName(hostedZoneName),
        });
  const certificate =
    certificateArn === undefined
      ? createCertificate(scope, name, zone)
      : Certificate.fromCertificateArn(scope, 'GivenCertificate', certificateArn);
  return { name, certificate, zone };
}

/** Points the name at the site, for IPv4 and IPv6, if there is a zone to do it in. */
export function createAliasRecords(scope: Construct, domain: Domain, site: Distribution): void {
  const { name, zone } = domain;
  if (zone === undefined) return;
  const target = RecordTarget.fromAlias(new CloudFrontTarget(site));
  // The final dot keeps CDK from adding the zone's name to a name that it cannot read yet.
  const record = { zone, target, recordName: `${name}.` };
  new ARecord(scope, 'AliasIpv4', record);
  new AaaaRecord(scope, 'AliasIpv6', record);
}

function createCertificate(scope: Construct, domainName: string, zone?: IHostedZone): ICertificate {
  const { region } = Stack.of(scope);
  // With no `env` the Region is chosen at the deploy, which this stops before anything is made.
  if (Token.isUnresolved(region)) {
    new CfnRule(scope, 'CertificateRegion').addAssertion(
      Fn.conditionEquals(region, CERTIFICATE_REGION),
      `Only a stack in ${CERTIFICATE_REGION} can make the certificate for domainName. ` +
        'Request one there, and give its certificateArn.',
    );
  }
  const validation = CertificateValidation.fromDns(zone);
  return new Certificate(scope, 'Certificate', { domainName, validation });
}
