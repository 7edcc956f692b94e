import type { Command } from 'commander';
import { addExamples } from '@/cli/options';
import { report } from '@/cli/output';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { createSignInLink } from '@/services/access/sign-in-links';
import { dashboardUrl } from '@/services/dashboard-address';
import { startDatabase } from '@/services/database';

export function define(command: Command): void {
  command.action(async () => {
    await startDatabase();
    const { url, expires_at } = await createSignInLink(LOCAL_ACTOR, await dashboardUrl());
    report({ url, expires_at }, () => url);
  });
  addExamples(command, ['sign-in', '--demo sign-in']);
}
