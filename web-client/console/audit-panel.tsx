import type { JSX } from 'preact';
import { listAuditLog } from '../../engine/contracts/api/supervision.ts';
import { PagedList } from '../app/parts/paged-list.tsx';

export function AuditPanel(): JSX.Element {
  return (
    <section>
      <h2>Audit log</h2>
      <p class="faint">An entry is written before its deed, so refused attempts are here too.</p>
      <PagedList
        load={(api, cursor) => api.call(listAuditLog, { cursor })}
        empty="No operator has done anything yet."
        row={({ atMs, operatorId, action, details }) => (
          <div class="deeds">
            <p class="subject">
              {new Date(atMs).toISOString().slice(0, 19).replace('T', ' ')} UTC
              <small class="faint">
                by <code>{operatorId}</code>
              </small>
            </p>
            <p class="audited">
              <code>{action}</code>
              <small class="faint">
                <bdi>{details === '{}' ? '' : details}</bdi>
              </small>
            </p>
          </div>
        )}
      />
    </section>
  );
}
