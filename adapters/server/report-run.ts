import { spelledAs } from '@/core/access/team-name';
import { type RunReceipt, type RunReport, reportWithoutText, runReceiptSchema } from '@/core/runs/run-report';
import { maskSecrets } from '@/core/secrets/mask';
import { callServer, type ServerAccess } from './call-server';
import { keyActorAt } from './key-actor';

/** All is masked but the skills' files, which the server matches by content and may write to a checkout. */
export async function reportRun(access: ServerAccess, { skills, ...report }: RunReport): Promise<RunReceipt> {
  const { team, usage_only } = await keyActorAt(access);
  const sent = usage_only.includes(spelledAs(report.team ?? team, usage_only)) ? reportWithoutText(report) : report;
  const masked = JSON.parse(maskSecrets(JSON.stringify(sent)));
  const body = { type: 'application/json', content: JSON.stringify({ ...masked, skills }) };
  return callServer(access, { path: 'api/v1/runs/reports', body, answer: runReceiptSchema });
}
