import http from 'node:http';
import https, { type RequestOptions } from 'node:https';
import { text } from 'node:stream/consumers';

/** A request that may set Host and trust a certificate, which `fetch` does not allow. */
export async function rawRequest(url: string, options: RequestOptions = {}) {
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    const client = url.startsWith('https') ? https : http;
    client
      .request(url, { agent: false, ...options }, resolve)
      .on('error', reject)
      .end();
  });
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}
