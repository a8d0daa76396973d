import { readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { extname } from 'node:path';
import { decodePath, send, splitTarget } from '../http/messages.ts';
import type { Addresses } from '../stack/addresses.ts';
import type { Stack } from '../stack/stack.ts';
import { readBucketObjects, type BucketObject } from './bucket-objects.ts';
import { readDistribution, type Distribution } from './distribution.ts';

const CONTENT_TYPES: Readonly<Record<string, string>> = {
  '.css': 'text/css',
  '.gif': 'image/gif',
  '.html': 'text/html',
  '.ico': 'image/vnd.microsoft.icon',
  '.jpeg': 'image/jpeg',
  '.jpg': 'image/jpeg',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.mjs': 'text/javascript',
  '.mp3': 'audio/mpeg',
  '.ogg': 'audio/ogg',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.txt': 'text/plain',
  '.wasm': 'application/wasm',
  '.wav': 'audio/wav',
  '.webmanifest': 'application/manifest+json',
  '.webp': 'image/webp',
  '.woff2': 'font/woff2',
};

/** S3's answer for a missing key too, since CloudFront may not list the bucket. */
const ACCESS_DENIED = '<Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>';

/** CloudFront in front of the bucket that the stack's deployments fill. */
export class Site {
  readonly #addresses: Addresses;
  readonly #distribution: Distribution | undefined;
  readonly #objects: ReadonlyMap<string, BucketObject>;

  constructor(stack: Stack, addresses: Addresses) {
    this.#addresses = addresses;
    this.#distribution = readDistribution(stack);
    const objects = readBucketObjects(stack).filter(
      ({ bucketName }) => bucketName === this.#distribution?.bucketName,
    );
    this.#objects = new Map(objects.map((object) => [object.key, object]));
  }

  async handle(request: IncomingMessage, response: ServerResponse, origin: string): Promise<void> {
    const key = decodePath(splitTarget(request.url ?? '/').path).slice(1);
    const object = this.#objects.get(key || (this.#distribution?.rootObject ?? ''));
    if (!object || (request.method !== 'GET' && request.method !== 'HEAD')) {
      return send(response, 403, { 'content-type': 'application/xml' }, ACCESS_DENIED);
    }
    const headers = {
      'content-type': CONTENT_TYPES[extname(object.key)] ?? 'application/octet-stream',
      ...object.headers,
      ...this.#policyHeaders(origin),
    };
    send(response, 200, headers, await this.#contents(object, origin));
  }

  async #contents({ file, markers }: BucketObject, origin: string): Promise<Buffer | string> {
    const bytes = await readFile(file);
    if (markers.length === 0) return bytes;
    return markers.reduce(
      (text, [marker, value]) =>
        text.replaceAll(marker, () => this.#addresses.localize(value, origin)),
      bytes.toString(),
    );
  }

  #policyHeaders(origin: string): Record<string, string> {
    const headers = Object.entries(this.#distribution?.headers ?? {});
    return Object.fromEntries(
      headers.map(([name, value]) => [name, this.#addresses.localizeOrigins(value, origin)]),
    );
  }
}
