import { type RunReceipt, type RunReport, runReceiptSchema } from '@/core/benchmark/run-report';
import { callServer, type ServerAccess } from './call-server';

export function reportRun(access: ServerAccess, report: RunReport): Promise<RunReceipt> {
  const body = { type: 'application/json', content: JSON.stringify(report) };
  return callServer(access, { path: 'api/v1/runs/reports', body, answer: runReceiptSchema });
}
