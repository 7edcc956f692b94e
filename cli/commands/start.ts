import { setTimeout as delay } from 'node:timers/promises';
import type { Command } from 'commander';
import { findAgentLogs, listAgentLogs } from '@/adapters/clients/agent-logs';
import { openBrowser } from '@/adapters/open-browser';
import { followLogs } from '@/cli/follow-logs';
import { interruptSignal } from '@/cli/interrupt';
import { addExamples } from '@/cli/options';
import { note } from '@/cli/output';
import { describeAgentLogs } from '@/cli/reporters/import';
import { addServeOptions, type ServeOptions, serveUntilInterrupted } from '@/cli/serving/serve';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { messageOf } from '@/core/errors';
import { createSignInLink } from '@/services/access/sign-in-links';
import { databaseDestination } from '@/services/import/destination';

/** A long first import goes on while the person looks at what is there so far. */
const OPEN_WITHIN_MS = 5000;
/** Other users of this machine can read the browser's command line, and the link stays there. */
const OPENED_LINK_MS = 60_000;

function importAgentLogs(): Promise<void> {
  return new Promise((onCaughtUp) => {
    followLogs(databaseDestination(LOCAL_ACTOR), listAgentLogs, { onCaughtUp, quiet: true }).catch((error: unknown) => {
      if (!interruptSignal().aborted) note(`The agent logs are no longer being imported: ${messageOf(error)}`);
    });
  });
}

function start({ open, ...options }: ServeOptions & { open: boolean }): Promise<void> {
  note(describeAgentLogs(findAgentLogs()));
  note('They are imported as they grow, with secrets masked. To serve without them: skillgauge serve');
  async function afterStart(url: string): Promise<void> {
    await Promise.race([importAgentLogs(), delay(OPEN_WITHIN_MS)]);
    if (open) await openBrowser((await createSignInLink(LOCAL_ACTOR, url, OPENED_LINK_MS)).url);
  }
  return serveUntilInterrupted({ ...options, afterStart });
}

export function define(command: Command): void {
  addServeOptions(command).option('--no-open', 'print the sign-in link, and open no browser').action(start);
  addExamples(command, ['start', 'start --no-open --port 8080']);
}
