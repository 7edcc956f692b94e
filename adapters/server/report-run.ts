import { type RunReceipt, type RunReport, runReceiptSchema } from '@/core/benchmark/run-report';
import { maskSecrets } from '@/core/secrets/mask';
import { callServer, type ServerAccess } from './call-server';

/** All is masked but the skills' files, which the server matches by content and may write to a checkout. */
export function reportRun(access: ServerAccess, { skills, ...report }: RunReport): Promise<RunReceipt> {
  const masked = JSON.parse(maskSecrets(JSON.stringify(report)));
  const body = { type: 'application/json', content: JSON.stringify({ ...masked, skills }) };
  return callServer(access, { path: 'api/v1/runs/reports', body, answer: runReceiptSchema });
}
