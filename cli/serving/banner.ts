import pc from 'picocolors';
import { databaseUrl, dataFolder, isSampleData, workspaceRoot } from '@/adapters/env';
import { safeText } from '@/cli/output';
import { isSharedServer } from '@/services/access/sign-in-links';

export interface Addresses {
  sign_in_url: string;
  url: string;
  gateway_url: string | null;
  status_url?: string;
}

export function banner({ sign_in_url, url, gateway_url, status_url }: Addresses): string {
  const rows: [string, string | null][] = [
    ['Sign in', pc.bold(pc.cyan(sign_in_url))],
    ['Dashboard', url],
    ['Gateway', gateway_url],
    ['Status', status_url ?? null],
    ['Workspace', safeText(workspaceRoot())],
    ['Data', safeText(databaseUrl() ? 'the database in DATABASE_URL' : dataFolder())],
  ];
  return [
    '',
    pc.bold(isSampleData() ? 'The Skillgauge demo is running, on sample data.' : 'Skillgauge is running.'),
    '',
    ...rows.flatMap(([label, value]) => (value === null ? [] : `  ${pc.dim(label.padEnd(10))} ${value}`)),
    '',
    ...(isSharedServer() ? ['The sign-in link works once, within an hour. "skillgauge sign-in" prints another.'] : []),
    pc.dim('Press Ctrl-C to stop.'),
  ].join('\n');
}
