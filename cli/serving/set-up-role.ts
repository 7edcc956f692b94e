import { graceMs } from '@/adapters/env';
import { keepLastGoodSettings } from '@/adapters/files/workspace';
import type { RoleName } from '@/core/system/roles';
import { startLogging } from './start-logging';
import { startMetrics } from './start-metrics';

/** Starts logging and metrics. A server, and each of its threads, calls this first. */
export function setUpRole(role: RoleName): void {
  // Throws now, and not at shutdown, if SKILLGAUGE_GRACE_SECONDS is invalid.
  graceMs();
  startLogging(role);
  startMetrics(role);
  keepLastGoodSettings();
}
