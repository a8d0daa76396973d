import type { Cloud } from '../cloud.ts';
import type { LambdaService } from '../lambda/lambda-service.ts';
import { QUOTAS } from '../quotas.ts';
import type { Stack } from '../stack/stack.ts';
import { factsByKey, requireUnchanged, type ApplyUpdate } from '../stack/update.ts';
import { TokenBucket } from '../token-bucket.ts';
import { readApiConfigs, type ApiConfig } from './api-config.ts';
import type { Connection } from './connection.ts';
import { ConnectionsApi } from './connections-api.ts';
import type { Gateway } from './gateway.ts';
import { HttpApi } from './http-api.ts';
import { SocketApi } from './socket-api.ts';

/** The stack's APIs, by id. */
export class ApiGatewayService {
  readonly httpApis = new Map<string, HttpApi>();
  readonly socketApis = new Map<string, SocketApi>();
  readonly connectionsApis = new Map<string, ConnectionsApi>();
  readonly #identities: ReadonlyMap<string, unknown>;
  readonly #used = { messagesIn: 0, messagesOut: 0, httpRequests: 0, bytesOut: 0 };

  constructor(cloud: Cloud, stack: Stack, lambda: LambdaService, rttMs: number) {
    const { requestsPerSecond, burst } = QUOTAS.apiGateway;
    const accountThrottle = new TokenBucket(cloud.clock, requestsPerSecond, burst);
    const gateway = { cloud, lambda, oneWayMs: rttMs / 2, accountThrottle, used: this.#used };
    const configs = readApiConfigs(stack);
    this.#identities = factsByKey(configs, identityOf);
    for (const config of configs) {
      if (config.protocol === 'HTTP') {
        this.httpApis.set(config.id, new HttpApi(gateway, config));
      } else {
        const api = new SocketApi(gateway, config);
        this.socketApis.set(config.id, api);
        this.connectionsApis.set(config.id, new ConnectionsApi(gateway, api));
      }
    }
  }

  get connections(): Connection[] {
    return [...this.socketApis.values()].flatMap((api) => [...api.connections.values()]);
  }

  prepareUpdate(stack: Stack): ApplyUpdate {
    const configs = readApiConfigs(stack);
    const subject = 'which APIs there are, or their stages or route selection,';
    requireUnchanged(subject, this.#identities, factsByKey(configs, identityOf));
    const updates = configs.map((config) =>
      (this.httpApis.get(config.id) ?? this.socketApis.get(config.id))?.prepareUpdate(config),
    );
    return () => updates.forEach((apply) => apply?.());
  }

  cutSockets(): number {
    const { connections } = this;
    for (const connection of connections) connection.cut();
    return connections.length;
  }

  usage(): Gateway['used'] & { connectionMinutes: number } {
    const apis = [...this.socketApis.values()];
    const connectionMinutes = apis.reduce((sum, api) => sum + api.connectionMinutes, 0);
    return { ...this.#used, connectionMinutes };
  }
}

function identityOf({ id, protocol, stage, routeSelection }: ApiConfig): [string, ...string[]] {
  return [id, protocol, stage, routeSelection];
}
