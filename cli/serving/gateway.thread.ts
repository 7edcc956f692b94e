import { workerData } from 'node:worker_threads';
import { note } from '@/cli/output';
import { startGateway } from '@/gateway/start-gateway';
import { runRole } from './role-thread';

await runRole(() => startGateway({ ...workerData, report: note }));
