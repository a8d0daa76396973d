import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { extname } from 'node:path';
import { getMimeType } from 'hono/utils/mime';
import { decodePath, send, splitTarget } from '../http/messages.ts';
import type { Addresses } from '../stack/addresses.ts';
import type { Stack } from '../stack/stack.ts';
import type { ApplyUpdate } from '../stack/update.ts';
import { isPruned, readBucketObjects, type BucketObject } from './bucket-objects.ts';
import { readDistribution, type Distribution } from './distribution.ts';

/** S3's answer for a missing key too, since CloudFront may not list the bucket. */
const ACCESS_DENIED = '<Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>';

/** CloudFront in front of the bucket that the stack's deployments fill. */
export class Site {
  readonly #addresses: Addresses;
  #distribution: Distribution | undefined;
  #objects: ReadonlyMap<string, BucketObject> = new Map();

  constructor(stack: Stack, addresses: Addresses) {
    this.#addresses = addresses;
    this.prepareUpdate(stack)();
  }

  prepareUpdate(stack: Stack): ApplyUpdate {
    const distribution = readDistribution(stack);
    const kept = [...this.#objects.values()].filter(
      (object) => !isPruned(stack, object) && existsSync(object.file),
    );
    const objects = [...kept, ...readBucketObjects(stack)].filter(
      ({ bucketName }) => bucketName === distribution?.bucketName,
    );
    return () => {
      this.#distribution = distribution;
      this.#objects = new Map(objects.map((object) => [object.key, object]));
    };
  }

  async handle(
    request: IncomingMessage,
    response: ServerResponse,
    origin: string,
    headHtml?: string,
  ): Promise<void> {
    const key = decodePath(splitTarget(request.url ?? '/').path).slice(1);
    const object = this.#objects.get(key || (this.#distribution?.rootObject ?? ''));
    if (
      !object ||
      !existsSync(object.file) ||
      (request.method !== 'GET' && request.method !== 'HEAD')
    ) {
      return send(response, 403, { 'content-type': 'application/xml' }, ACCESS_DENIED);
    }
    const headers = {
      'content-type': getMimeType(object.key)?.split(';')[0] ?? 'application/octet-stream',
      ...object.headers,
      ...this.#policyHeaders(origin),
      ...this.#corsHeaders(request),
    };
    const contents = await this.#contents(object, origin);
    const isEdited = headHtml !== undefined && extname(object.key) === '.html';
    const body = isEdited ? String(contents).replace('</head>', (end) => headHtml + end) : contents;
    send(response, 200, headers, body);
  }

  async #contents({ file, markers }: BucketObject, origin: string): Promise<Buffer | string> {
    const bytes = await readFile(file);
    if (markers.length === 0) return bytes;
    const filled = markers.reduce(
      (text, [marker, value]) => text.replaceAll(marker, () => value),
      bytes.toString(),
    );
    // An address may be joined from several markers, none of which is an address alone.
    return this.#addresses.localize(filled, origin);
  }

  /** CloudFront adds the header only for a request that names its origin. */
  #corsHeaders({ headers }: IncomingMessage): Record<string, string> {
    const isAllowed = this.#distribution?.allowsAnyOrigin && headers.origin !== undefined;
    return isAllowed ? { 'access-control-allow-origin': '*' } : {};
  }

  #policyHeaders(origin: string): Record<string, string> {
    const headers = Object.entries(this.#distribution?.headers ?? {});
    return Object.fromEntries(
      headers.map(([name, value]) => [name, this.#addresses.localizeOrigins(value, origin)]),
    );
  }
}
