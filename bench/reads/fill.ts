import { deepStrictEqual } from 'node:assert';
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOCAL_ACTOR } from '@/core/access/actor';
import type { CaptureRecord } from '@/core/records/record';
import { pg } from '@/db/client';
import { OPEN_PR } from '@/demo/sessions/repository';
import { countUnreadSessions, refreshSessions } from '@/services/captures/analysis/refresh-sessions';
import { IS_REAL } from '@/services/captures/rollups/rollups';
import { catchUpIndex } from '@/services/captures/search/write-index';
import { storeCaptures } from '@/services/captures/store-captures';
import { startDatabase, stopDatabase } from '@/services/database';
import { finishImport } from '@/services/import/finish-import';
import { recoverSkills } from '@/services/skills/recover-skills';
import { playHistory } from './history';
import { multiply, rebuildRollups, rebuildSearchIndex, spreadRuns } from './multiply';
import { traffic } from './traffic';

export const SMALL_CAPTURES = 100_000 * Number(process.env.BENCH_SCALE ?? 1);
const BATCH = 1000;

export interface Installs {
  workspace: string;
  /** Data folders. */
  small: string;
  large: string;
}

export async function inInstall<Result>(home: string, work: () => Promise<Result>): Promise<Result> {
  process.env.SKILLGAUGE_HOME = home;
  delete process.env.DATABASE_URL;
  await startDatabase();
  try {
    return await work();
  } finally {
    await stopDatabase({ stopNow: true });
  }
}

async function storeTraffic(count: number): Promise<void> {
  const batch: CaptureRecord[] = [];
  let committing: Promise<unknown> | undefined;
  for (const record of traffic(count, Date.now())) {
    if (batch.push(record) < BATCH) continue;
    const next = storeCaptures(LOCAL_ACTOR, batch.splice(0));
    await committing;
    committing = next;
  }
  await Promise.all([committing, storeCaptures(LOCAL_ACTOR, batch)]);
}

/** What `review` would store about the coding sessions, and a draft. Asking even a mock about each turn would take minutes. */
async function addReviews(): Promise<void> {
  await pg()`
    with added as (
      insert into reviews (turn_id, capture_id, team, model, correction, quote, topic, skill, source_ids)
      select turns.id, turns.capture_id, team, 'mock', found.*
      from turns join sessions using (team, session) join capture_contents as content on content.capture_id = turns.capture_id
      left join lateral (
        select 'The pull request had the wrong base.', event_texts->>prompt_event, 'wrong base branch', ${OPEN_PR.name}::text,
          capture_ids
        where event_texts->>prompt_event like '%wrong base branch%'
      ) as found on true
      where origin in ('claude-code', 'codex') and prompt_event is not null
      returning capture_id, correction
    )
    insert into stale_sessions (team, session)
    select distinct team, session from added join captures on id = capture_id where correction is not null`;
  await pg()`
    insert into review_tasks (teams, model, max_cost_usd, status, turns, reviewed, corrections, for_workers, created_at)
    select array[team], 'mock', 1, 'complete', count(*), count(*), count(correction), true, max(timestamp)
    from reviews join (select id, timestamp from captures) as _ on id = capture_id group by team, date_trunc('week', timestamp)`;
  await pg()`
    insert into drafts (team, skill, version, skill_path, model, drafter_model, agent, trials, status, max_cost_usd, for_workers, started_by)
    select name, 'sample', 1, 'SKILL.md', 'mock', 'mock', 'builtin', 1, 'complete', 1, true, 'bench' from teams`;
}

/** The statistics are those that an import leaves. The vacuum is what autovacuum would do within a minute or so. */
async function settle(captures: number): Promise<void> {
  await finishImport(captures);
  await refreshSessions(LOCAL_ACTOR);
  await recoverSkills(LOCAL_ACTOR);
  await pg()`vacuum`;
  const [left] = await pg()`
    select (select count(*)::int from stale_sessions) as stale,
      ((select count(*) from captures where ${pg().unsafe(IS_REAL)}) - (select sum(calls) from sessions))::int as unanalysed`;
  deepStrictEqual({ ...left }, { stale: 0, unanalysed: 0 });
}

/** Opening an install migrates it. A migration that has its captures read again takes longer than a new fill. */
function isUsable(home: string): Promise<boolean> {
  return inInstall(home, async () => {
    if ((await countUnreadSessions(LOCAL_ACTOR)) > 0) return false;
    await refreshSessions(LOCAL_ACTOR);
    await catchUpIndex();
    await pg()`vacuum analyze`;
    return true;
  });
}

/** Fills a data folder, unless an earlier run finished doing so. */
async function once(home: string, fill: () => Promise<void>): Promise<void> {
  if (existsSync(`${home}.filled`) && (await isUsable(home))) return;
  for (const path of [`${home}.filled`, home]) rmSync(path, { recursive: true, force: true });
  console.error(`reads: filling ${home}`);
  await fill();
  writeFileSync(`${home}.filled`, '');
}

/** The small install is stored by the product. The large one is a copy of it, multiplied by ten within Postgres. */
export async function fillInstalls(folder: string): Promise<Installs> {
  const [workspace = '', small = '', large = ''] = ['workspace', 'small', 'large'].map((name) => join(folder, name));
  mkdirSync(workspace, { recursive: true });
  process.env.SKILLGAUGE_WORKSPACE = workspace;
  await once(small, () =>
    inInstall(small, async () => {
      await playHistory(workspace);
      await spreadRuns();
      await rebuildSearchIndex();
      await rebuildRollups();
      const [trials] = await pg()`select count(*)::int from captures`;
      await storeTraffic(SMALL_CAPTURES - trials?.count);
      await settle(SMALL_CAPTURES);
      await addReviews();
      await settle(SMALL_CAPTURES);
    }),
  );
  await once(large, async () => {
    cpSync(small, large, { recursive: true });
    await inInstall(large, async () => {
      await multiply(10);
      await rebuildSearchIndex();
      await rebuildRollups();
      // Summing marks every session as changed, but their analysis has been copied with them.
      await pg()`truncate stale_sessions`;
      await settle(10 * SMALL_CAPTURES);
    });
  });
  return { workspace, small, large };
}
