import type { RunSpec } from '@/core/runs/run';
import { pg } from '@/db/client';
import { dropContent } from './drop-content';
import { quotingTrials } from './find-repeating';
import { type Condition, HAS_CONTENT, inBatches, withTeamLock } from './in-batches';

const REASON = 'A capture that it was made from has been deleted or has expired.';
const OPEN = ['preparing', 'pending', 'stale'];

/** How many open proposals `sweepReplays` discards, once these captures have lost their content. */
export async function countDiscarded(team: string, affected: Condition): Promise<number> {
  const found = await pg()`
    select from proposals join runs on runs.id = run_id
    where proposals.team = ${team} and proposals.status = any(${OPEN}::text[])
      and exists (select from captures where captures.id = any(source_ids) and ${affected()})`;
  return found.length;
}

/**
 * A fix for a failure group is tested on a benchmark that is made from captures. Once one of those has lost its
 * content, this removes the copies: the prompts and recorded tool results in each run of that benchmark, the content of
 * their trials, and what their proposals quote.
 */
export async function sweepReplays(team: string): Promise<void> {
  const found = await pg()<{ id: string }[]>`
    select id from runs where team = ${team} and exists (
      select from unnest(source_ids) as source where not exists (select from capture_contents where capture_id = source))`;
  if (found.length === 0) return;
  const ids = found.map(({ id }) => id);
  await inBatches(
    team,
    () => pg()`(run_id = any(${ids}::uuid[]) or ${quotingTrials(ids)()}) and ${HAS_CONTENT()}`,
    (tx, captures) => dropContent(tx, team, captures),
  );
  await withTeamLock(team, async (tx) => {
    // The ids of these prompts are made of the user's words, so they are replaced by hashes.
    await tx`
      update trials set prompt_id = left(md5(prompt_id), 12)
      where run_id = any(${ids}::uuid[]) and prompt_id like '%-%'`;
    await tx`update captures set source_id = null where run_id = any(${ids}::uuid[]) or ${quotingTrials(ids)()}`;
    const pinned = await tx<{ id: string; spec: RunSpec }[]>`
      select id, spec from runs where id = any(${ids}::uuid[]) and plan <> '[]'`;
    for (const { id, spec } of pinned) {
      const emptied: RunSpec = {
        ...spec,
        text: null,
        benchmark: { ...spec.benchmark, system_prompt: '', prompts: [] },
      };
      await tx`
        update runs set spec = ${JSON.stringify(emptied)}::text::json, plan = '[]', revision = revision + 1,
          cancel_requested = status in ('queued', 'running')
        where id = ${id}`;
    }
    await tx`update comparisons set fresh = '[]', outcome = null, outcome_key = null where candidate_id = any(${ids}::uuid[])`;
    await tx`
      update proposals set status = 'discarded', stage = null, reason = ${REASON}
      where run_id = any(${ids}::uuid[]) and status = any(${OPEN}::text[])`;
    await tx`
      update proposals set evidence = '[]', flags = '[]', comparison = null, effect = effect || '{"changed": []}',
        reason = case when status in ('discarded', 'failed') then ${REASON} else reason end
      where run_id = any(${ids}::uuid[])`;
  });
}
