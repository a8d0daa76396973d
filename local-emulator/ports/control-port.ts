import type { ServerResponse } from 'node:http';
import { dashboardFile } from '../cloudwatch/dashboard/files.ts';
import type { DashboardView } from '../cloudwatch/dashboard/view.ts';
import { EmulatorError } from '../emulator-error.ts';
import type { RequestHandler } from '../http/listener.ts';
import { decodePath, send, sendJson, splitTarget } from '../http/messages.ts';
import type { Emulator } from '../types.ts';

const ROUTES =
  'GET /stats, /usage, /metrics, /alarms, /events, /dashboard; POST /kill/NAME, /cut-sockets';

export function controlRequests(
  emulator: Emulator,
  viewDashboard: (windowMs: number) => DashboardView,
): RequestHandler {
  function answer(route: string, query: URLSearchParams): object | undefined {
    if (route.startsWith('POST /kill/')) {
      return { killed: emulator.kill(decodePath(route.slice('POST /kill/'.length))) };
    }
    switch (route) {
      case 'POST /cut-sockets':
        return { cut: emulator.cutSockets() };
      case 'GET /stats':
        return emulator.stats();
      case 'GET /usage':
        return emulator.usage();
      case 'GET /metrics':
        return emulator.metrics(milliseconds(query, 'sinceMs'));
      case 'GET /alarms':
        return { alarms: emulator.alarms() };
      case 'GET /events':
        return { events: emulator.events() };
      case 'GET /dashboard/view':
        return viewDashboard(milliseconds(query, 'windowMs'));
      default:
        return undefined;
    }
  }

  return async (request, response) => {
    const { path, query } = splitTarget(request.url ?? '');
    const file = request.method === 'GET' ? await dashboardFile(path) : undefined;
    if (file) return send(response, 200, { 'content-type': file.contentType }, file.text);
    const route = `${request.method} ${path}`;
    try {
      const reply = answer(route, new URLSearchParams(query));
      if (reply) sendJson(response, 200, reply);
      else refuse(response, 404, `There is no route ${route}. Use one of: ${ROUTES}.`);
    } catch (error) {
      if (!(error instanceof EmulatorError)) throw error;
      refuse(response, path.startsWith('/kill/') ? 404 : 400, error.message);
    }
  };
}

function milliseconds(query: URLSearchParams, name: string): number {
  const value = Number(query.get(name) ?? 0);
  if (Number.isFinite(value) && value >= 0) return value;
  throw new EmulatorError(`${name} must be a number of milliseconds.`);
}

function refuse(response: ServerResponse, status: number, message: string): void {
  sendJson(response, status, { message });
}
