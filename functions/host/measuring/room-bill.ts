import type { RoomSample } from '../../../engine/contracts/api/control.ts';
import { DEFAULT_MEMORY_MB, PRICES, BYTES_PER_GB } from '../../../engine/contracts/prices.ts';

// What the master cannot count is assumed: these are near what the emulator meters.
const GATEWAY_MS = 15;
const MAILBOX_BYTES = 450;
const DIRECTORY_READS_PER_SECOND = 4;
const DIRECTORY_WRITES_PER_SECOND = 1;

const READ_UNIT_BYTES = 4096;
const WRITE_UNIT_BYTES = 1024;
/** What a room's item holds beside its checkpoint. */
const ROOM_ITEM_BYTES = 300;

/** What one room has had AWS do over a span of time. */
export class Calls {
  frames = 0;
  messagesIn = 0;
  messagesOut = 0;
  bytesOut = 0;
  /** An Invoke that rooms share counts in part. */
  invokes = 0;
  slaveMs = 0;
  writeUnits = 0;

  checkpointed(bytes: number): void {
    this.writeUnits += Math.ceil((bytes + ROOM_ITEM_BYTES) / WRITE_UNIT_BYTES);
  }
}

export interface Span {
  readonly spanMs: number;
  readonly connections: number;
  readonly roomsOnMaster: number;
}

/** Prices a room's calls, with its share of its master. */
export function billOf(calls: Calls, span: Span): RoomSample['usd'] {
  const { spanMs, connections, roomsOnMaster } = span;
  const masterSeconds = spanMs / 1000 / roomsOnMaster;
  const mailUnits = Math.max(1, Math.ceil((connections * MAILBOX_BYTES) / READ_UNIT_BYTES));
  const readUnits = calls.frames * mailUnits + masterSeconds * DIRECTORY_READS_PER_SECOND;
  const writeUnits =
    calls.writeUnits + calls.messagesIn + masterSeconds * DIRECTORY_WRITES_PER_SECOND;
  return {
    master: lambdaUsd('master', 0, masterSeconds * 1000),
    // Lambda rounds each run up to a whole millisecond.
    slaves: lambdaUsd('slave', calls.invokes, calls.slaveMs + calls.invokes),
    messages:
      (calls.messagesIn + calls.messagesOut) * PRICES.webSocketMessage +
      lambdaUsd('gateway', calls.messagesIn, calls.messagesIn * GATEWAY_MS) +
      ((connections * spanMs) / 60_000) * PRICES.connectionMinute +
      (calls.bytesOut / BYTES_PER_GB) * PRICES.dataOutGb,
    table: readUnits * PRICES.readUnit + writeUnits * PRICES.writeUnit,
  };
}

function lambdaUsd(name: keyof typeof DEFAULT_MEMORY_MB, requests: number, runMs: number): number {
  const gbSeconds = (DEFAULT_MEMORY_MB[name] / 1024) * (runMs / 1000);
  return requests * PRICES.lambdaRequest + gbSeconds * PRICES.gbSecond.arm64;
}
