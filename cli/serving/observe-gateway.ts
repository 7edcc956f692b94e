import { spoolLimitBytes } from '@/adapters/env';
import { measure } from '@/adapters/metrics/measure';
import type { Gateway } from '@/gateway/start-gateway';
import { onScrape } from './start-metrics';

export function observeGateway(gateway: Gateway): Gateway {
  // A counter that first appears above zero shows no increase, and so would set off no alert.
  for (const outcome of ['stored', 'rejected', 'lost']) measure('captures_total', { outcome }, 0);
  measure('spool_limit_bytes', {}, spoolLimitBytes());
  onScrape(() => {
    const { waiting, bytes, oldest_seconds } = gateway.status();
    measure('spool_calls', {}, waiting);
    measure('spool_bytes', {}, bytes);
    measure('spool_oldest_seconds', {}, oldest_seconds);
  });
  return gateway;
}
