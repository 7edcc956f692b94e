import { spelledAs } from '@/core/access/team-name';
import type { CaptureRecord } from '@/core/records/record';
import { maskSecrets } from '@/core/secrets/mask';
import { withStreamsMasked } from '@/core/storage/mask-stream';
import type { WithoutContent } from '@/core/storage/without-content';
import { withInferred } from './query/load-records';
import { usageOnlyRecord } from './query/usage-only-record';
import { prepareCapture } from './store/prepare-capture';
import { withoutContent } from './store/without-content';

/** The record without its prompts and replies. It keeps all that is needed to store, link and price it. */
export function usageOf(record: CaptureRecord, team: string): CaptureRecord {
  const { row, trial, loads, fingerprint, former_id, session_given, time_given } = withoutContent(
    prepareCapture(record, team, {}),
  );
  const timestamp = row.timestamp.toISOString();
  const loaded = loads.some(({ event, by_reading }) => event ?? by_reading)
    ? {
        skill_loads: loads.map(({ skill, by_reading, event }) => ({
          skill,
          by_reading,
          event,
        })) as WithoutContent['skill_loads'],
      }
    : { loaded_skills: loads.map(({ skill }) => skill) };
  const line = usageOnlyRecord(
    { ...row, id: former_id ?? row.id },
    { trial: trial?.row ?? null, run: trial?.run ?? null, ...loaded, fingerprint },
  );
  const given = {
    team: record.team,
    call_key: record.call_key,
    replayed_cost_usd: record.replayed_cost_usd,
    agent: trial?.agent.agent ?? undefined,
    agent_version: trial?.agent.agent_version ?? undefined,
    session: session_given ? row.session : undefined,
  };
  return time_given ? { ...line, ...given, timestamp } : withInferred({ ...line, ...given }, { timestamp });
}

/**
 * The one form in which a capture leaves this machine or waits on its disk: with its secrets masked, and without content
 * if its team is among `usageOnly`. It throws only where the store would refuse the record.
 */
export function maskedJson(record: CaptureRecord, team: string, usageOnly: readonly string[]): string {
  const name = spelledAs(team, usageOnly);
  return maskSecrets(JSON.stringify(usageOnly.includes(name) ? usageOf(record, name) : withStreamsMasked(record)));
}
