import type { RequestHandler } from './listener.ts';
import { sendJson } from './messages.ts';

/**
 * Binding to loopback does not keep web pages out: any page can post to 127.0.0.1, and can read
 * the reply by pointing its own host name there. The first shows in Origin, the second in Host.
 */
export function loopbackOnly(url: string, handle: RequestHandler): RequestHandler {
  const { port } = new URL(url);
  const hosts = new Set([`127.0.0.1:${port}`, `localhost:${port}`]);
  return (request, response) => {
    const { host = '', origin } = request.headers;
    if (hosts.has(host) && (origin === undefined || origin === `http://${host}`)) {
      return handle(request, response);
    }
    const message = `This port refuses other origins and host names. Call it as ${url}.`;
    return sendJson(response, 403, { message });
  };
}
