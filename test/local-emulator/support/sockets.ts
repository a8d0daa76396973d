import { text } from 'node:stream/consumers';
import { ApiGatewayManagementApi } from '@aws-sdk/client-apigatewaymanagementapi';
import { expect } from 'vitest';
import { WebSocket } from 'ws';
import type { Credentials } from '../../../local-emulator/index.ts';
import { boot, type Booted, type BootOptions } from './boot.ts';
import { apiAddress, socketApi, type Resources } from './resources.ts';

/** The events that the `routes` handler has logged. */
export function loggedEvents({ lines }: Booted) {
  return lines('info').map((line) => JSON.parse(line));
}

/** A client, with its outcomes as promises. */
export function dial(url: string, protocols: string[] = []) {
  const socket = new WebSocket(url, protocols, { headers: { 'User-Agent': 'phone' } });
  const received: string[] = [];
  socket.on('message', (data: Buffer, isBinary) =>
    received.push(isBinary ? 'binary' : String(data)),
  );
  const closed = new Promise<number>((resolve) => socket.on('close', resolve));
  const handshake = new Promise<{ status: number | undefined; body: string }>((resolve) => {
    socket.on('open', () => resolve({ status: 101, body: '' }));
    socket.on('error', ({ message }) => resolve({ status: undefined, body: message }));
    socket.on('unexpected-response', (_request, response) => {
      void text(response).then((body) => resolve({ status: response.statusCode, body }));
    });
  });
  return { socket, received, closed, handshake };
}

export async function bootSockets(resources: Resources = socketApi(), options: BootOptions = {}) {
  const outputs = {
    SocketUrl: apiAddress('wss', 'Socket', '/live'),
    CallbackUrl: apiAddress('https', 'Socket', '/live'),
  };
  const booted = await boot(resources, { outputs, ...options });
  const { SocketUrl: socketUrl = '', CallbackUrl: callbackUrl = '' } = booted.emulator.outputs;
  const events = (type: string) =>
    loggedEvents(booted).filter(({ requestContext }) => requestContext.eventType === type);
  const management = (credentials?: Credentials, endpoint = callbackUrl) =>
    new ApiGatewayManagementApi({ ...booted.sdkConfig(credentials), endpoint });

  async function connect(query = '') {
    const client = dial(socketUrl + query);
    expect(await client.handshake).toMatchObject({ status: 101 });
    const ConnectionId: string = events('CONNECT').at(-1).requestContext.connectionId;
    return { ...client, ConnectionId };
  }

  return { ...booted, socketUrl, callbackUrl, events, management, connect };
}
