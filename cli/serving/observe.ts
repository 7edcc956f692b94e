import { graceMs } from '@/adapters/env';
import { keepLastGoodSettings } from '@/adapters/files/workspace';
import type { RoleName } from '@/core/system/roles';
import { startLogging } from './start-logging';
import { startMetrics } from './start-metrics';

/** The first thing that a server, or a thread of one, does. */
export function observe(role: RoleName): void {
  // A mistake in the variable must not wait for the shutdown to show.
  graceMs();
  startLogging(role);
  startMetrics(role);
  keepLastGoodSettings();
}
