import { runRole } from './role-thread';
import { startWorkerRole } from './worker-role';

await runRole('worker', startWorkerRole);
