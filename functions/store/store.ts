import { AuditLog } from './audit-log.ts';
import { Connections } from './connections.ts';
import { Counters } from './counters.ts';
import { Directory } from './directory.ts';
import { Journals } from './journals.ts';
import { Mailboxes } from './mailboxes.ts';
import { QuickRooms } from './quick-rooms.ts';
import { Rooms } from './rooms.ts';
import type { Table } from './table.ts';
import { Users } from './users.ts';

/** Every kind of item in the one table. */
export interface Store {
  readonly users: Users;
  readonly quickRooms: QuickRooms;
  readonly rooms: Rooms;
  readonly mailboxes: Mailboxes;
  readonly connections: Connections;
  readonly directory: Directory;
  readonly journals: Journals;
  readonly counters: Counters;
  readonly auditLog: AuditLog;
}

export function storeOn(table: Table): Store {
  return {
    users: new Users(table),
    quickRooms: new QuickRooms(table),
    rooms: new Rooms(table),
    mailboxes: new Mailboxes(table),
    connections: new Connections(table),
    directory: new Directory(table),
    journals: new Journals(table),
    counters: new Counters(table),
    auditLog: new AuditLog(table),
  };
}
