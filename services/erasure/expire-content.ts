import type { Actor } from '@/core/access/actor';
import { idWithoutWords } from '@/core/benchmarks/prompt-schema';
import { pg } from '@/db/client';
import { authorize, authorizeAdmin } from '@/services/authorize';
import { dropContent } from './drop-content';
import { HAS_CONTENT, inBatches } from './in-batches';
import { cutoffOf } from './retention';
import { storeLeftTrials } from './store-left-trials';
import { sweepTeam, unquoteAlerts } from './sweep-team';

/**
 * Replaces prompt ids, which may be made of the prompt's words, by hashes. Only imported runs need this, since others
 * keep their benchmark anyway. A run is changed once none of its trials has content, so that its ids stay consistent.
 */
async function hashPromptIds(team: string): Promise<void> {
  const found = await pg()<{ run_id: string; ids: string[] }[]>`
    select run_id, array_agg(distinct prompt_id) as ids from trials join runs on runs.id = run_id
    where team = ${team} and origin = 'imported' and prompt_id ~ '-[0-9a-f]{6}' and not exists (
      select from trials as own join capture_contents using (capture_id) where own.run_id = runs.id)
    group by run_id`;
  for (const { run_id, ids } of found) {
    await pg()`
      with changed as (
        update trials set prompt_id = hashed from unnest(${ids}::text[], ${ids.map(idWithoutWords)}::text[]) as ids(worded, hashed)
        where run_id = ${run_id} and prompt_id = worded and worded <> hashed returning capture_id, worded, hashed
      ) update captures set source_id = replace(source_id, worded, hashed) from changed where id = capture_id`;
  }
}

async function expireBefore(team: string, days: number, signal?: AbortSignal): Promise<void> {
  const cutoff = cutoffOf(days);
  // Checked for each batch, so that lengthening the period or turning it off stops an expiry that is under way.
  const stillApplies = pg()`exists (select from teams where name = ${team} and retention_days <= ${days})`;
  await inBatches(
    team,
    () => pg()`timestamp < ${cutoff} and ${HAS_CONTENT()} and ${stillApplies}`,
    async (tx, ids) => {
      await dropContent(tx, team, ids);
      await tx`
        update teams set expired_until = greatest(expired_until, (select max(timestamp) from captures where id = any(${ids}::uuid[])))
        where name = ${team}`;
    },
    signal,
  );
  await pg()`
    delete from annotations using captures
    where captures.id = capture_id and team = ${team} and timestamp < ${cutoff} and created_at < ${cutoff}`;
  await pg()`delete from trace_spans where team = ${team} and created_at < ${cutoff}`;
  await hashPromptIds(team);
  await unquoteAlerts(team, cutoff);
}

/** Drops the content that is past the team's period, and finishes any sweep that is due. */
export async function expireContent(actor: Actor, team: string, signal?: AbortSignal): Promise<void> {
  authorize(actor, 'administer', team);
  await storeLeftTrials(actor, team);
  const [set] = await pg()<{ days: number | null }[]>`select retention_days as days from teams where name = ${team}`;
  if (set?.days) await expireBefore(team, set.days, signal);
  const [due] = await pg()`select from teams where name = ${team} and sweep_due is not null`;
  if (due) await sweepTeam(team);
}

export async function expireAllContent(actor: Actor, signal?: AbortSignal): Promise<void> {
  authorizeAdmin(actor, "expire every team's content");
  const teams = await pg()<{ name: string }[]>`select name from teams where retention_days is not null or erases`;
  for (const { name } of teams) await expireContent(actor, name, signal);
}
