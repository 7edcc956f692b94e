import type { JobHandlers } from '@/adapters/queue/jobs';
import { recordHeartbeat } from '@/services/system/health';

export const HANDLERS: JobHandlers = {
  heartbeat: recordHeartbeat,
};
