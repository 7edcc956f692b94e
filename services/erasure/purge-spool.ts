import { blankCalls, waitingSegments } from '@/adapters/spool/blank-calls';
import type { Frame } from '@/adapters/spool/frames';
import { DEFAULT_TEAM } from '@/core/access/actor';
import { teamsMeant } from '@/core/access/team-name';
import { callRecord } from '@/core/gateway/call-record';
import type { RelayedCall } from '@/core/gateway/relayed-call';
import { pg } from '@/db/client';
import { findDeleted } from '@/services/captures/store/find-deleted';
import { prepareCapture } from '@/services/captures/store/prepare-capture';
import type { PreparedCapture } from '@/services/captures/store/prepared-capture';

/**
 * Reads a spooled call, or returns null if it is another team's. If its bodies are unreadable, its labels are still
 * used.
 */
async function readCall(team: string, { facts, request, response }: Frame): Promise<PreparedCapture<string> | null> {
  const call = JSON.parse(facts) as RelayedCall;
  if (teamsMeant(call.labels.team || DEFAULT_TEAM, [team]).length === 0) return null;
  const { record } = await callRecord(call, request, response);
  try {
    return prepareCapture(record, team, {});
  } catch {
    return prepareCapture({ ...record, request: {}, response: {}, model: 'unreadable' }, team, {});
  }
}

/** Goes through the spool once, and counts the calls that it overwrote. */
async function purgeOnce(team: string): Promise<number> {
  let purged = 0;
  for (const path of await waitingSegments()) {
    await blankCalls(path, async (frames) => {
      const calls: (PreparedCapture<string> & { frame: Frame })[] = [];
      for (const frame of frames) {
        const call = await readCall(team, frame);
        if (call) calls.push({ ...call, frame });
      }
      const deleted = await findDeleted(pg(), team, calls);
      purged += deleted.size;
      return [...deleted].map(({ frame }) => frame);
    });
  }
  return purged;
}

/**
 * Overwrites the team's deleted calls in this data folder's spool, whether or not its gateway runs. A gateway on
 * another machine keeps its copies until it delivers them, and the server then drops them.
 */
export async function purgeSpool(team: string): Promise<void> {
  // Repeats, since a call may be linked to a deleted session only through its predecessor, which may be in a later
  // file.
  if ((await purgeOnce(team)) > 0) await purgeSpool(team);
}
