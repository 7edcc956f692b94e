import { note } from '@/cli/output';
import { startWorker } from '@/worker/start-worker';
import { runRole } from './role-thread';

await runRole(() => startWorker(note));
