import { PRICES, BYTES_PER_GB } from '../../engine/contracts/prices.ts';
import type { FunctionUsage, Usage } from '../../local-emulator/index.ts';

export interface BillLine {
  readonly item: string;
  readonly quantity: number;
  readonly unit: string;
  readonly usd: number;
}

export interface Bill {
  readonly lines: readonly BillLine[];
  readonly totalUsd: number;
}

/** Prices what was metered. Monthly charges (storage, metrics, alarms) are not in it. */
export function priceUsage(usage: Usage): Bill {
  const lines = [
    line('WebSocket messages in', usage.messagesIn, 'messages', PRICES.webSocketMessage),
    line('WebSocket messages out', usage.messagesOut, 'messages', PRICES.webSocketMessage),
    line('WebSocket connections', usage.connectionMinutes, 'minutes', PRICES.connectionMinute),
    line('HTTP API', usage.httpRequests, 'requests', PRICES.httpRequest),
    ...Object.entries(usage.functions).flatMap(([name, used]) => functionLines(name, used)),
    line('DynamoDB writes', usage.writeUnits, 'units', PRICES.writeUnit),
    line('DynamoDB reads', usage.readUnits, 'units', PRICES.readUnit),
    line('EventBridge', usage.events, 'events', PRICES.event),
    line('Logs', usage.logBytes / BYTES_PER_GB, 'GB', PRICES.logGb),
    line('Data out', usage.bytesOut / BYTES_PER_GB, 'GB', PRICES.dataOutGb),
  ];
  return { lines, totalUsd: lines.reduce((sum, { usd }) => sum + usd, 0) };
}

function functionLines(name: string, used: FunctionUsage): BillLine[] {
  const gbSecondUsd = PRICES.gbSecond[used.architecture];
  return [
    line(`Lambda ${name} requests`, used.requests, 'requests', PRICES.lambdaRequest),
    line(`Lambda ${name} duration`, used.gbSeconds, 'GB-seconds', gbSecondUsd),
  ];
}

function line(item: string, quantity: number, unit: string, unitUsd: number): BillLine {
  return { item, quantity, unit, usd: quantity * unitUsd };
}
