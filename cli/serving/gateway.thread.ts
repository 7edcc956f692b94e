import { workerData } from 'node:worker_threads';
import { startGateway } from '@/gateway/start-gateway';
import { runRole } from './role-thread';
import { observeGateway } from './start-metrics';

await runRole('proxy', () => startGateway(workerData).then(observeGateway));
