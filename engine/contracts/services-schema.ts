import * as v from 'valibot';
import { OPTIONAL_SERVICES } from './services.ts';

/** Keys that came over plain HTTP could be anyone's, so that is for an issuer on this machine alone. */
export const secureUrl = v.message(
  v.pipe(
    v.string(),
    v.url(),
    v.regex(/^(https:\/\/|http:\/\/(127\.0\.0\.1|localhost)(:\d+)?(\/|$))/),
  ),
  'must be an https:// address.',
);

export const ISSUER_ENTRIES = {
  url: secureUrl,
  audience: v.message(v.pipe(v.string(), v.nonEmpty()), "must be the tokens' aud."),
  jwksUrl: v.optional(secureUrl),
};

export const serviceNames = v.array(
  v.picklist(
    OPTIONAL_SERVICES,
    (issue) => `is ${issue.received}. Give one of ${OPTIONAL_SERVICES.join(', ')}.`,
  ),
  "must list services, such as ['chat'].",
);

export const serviceSettingsSchema = v.object({
  enabled: serviceNames,
  byInvitation: v.array(v.string()),
  issuer: v.optional(v.object(ISSUER_ENTRIES)),
});
