import { workerData } from 'node:worker_threads';
import { startGateway } from '@/gateway/start-gateway';
import { observeGateway } from './observe-gateway';
import { runRole } from './role-thread';

await runRole('proxy', () => startGateway(workerData).then(observeGateway));
