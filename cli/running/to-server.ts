import { note } from '@/cli/output';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { announceRun, type Destination, sendGroup } from '@/services/running/send-run';
import { discardRuns } from '@/services/runs/discard-runs';
import type { RunGroup } from '@/services/runs/plan-runs';
import { runUrl } from './run-result';

export interface ServerLink {
  /** The main run's page there. */
  url: string;
  send(): Promise<void>;
}

/** Announces a group to a team's server before it runs. If the server will not have it, nothing is spent. */
export async function linkToServer(group: RunGroup, destination: Destination): Promise<ServerLink> {
  let url = destination.server;
  try {
    for (const { id } of group.runs) {
      const receipt = await announceRun(LOCAL_ACTOR, id, destination);
      if (id === group.main.id) url = runUrl(destination.server, receipt.id);
    }
  } catch (error) {
    await discardRuns(group.runs);
    throw error;
  }
  return {
    url,
    async send() {
      await sendGroup(LOCAL_ACTOR, group.main.id, destination);
      note(`Sent to ${url}`);
    },
  };
}
