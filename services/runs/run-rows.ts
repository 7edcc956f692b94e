import { and, eq, getTableColumns, inArray, or, type SQL, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { BUILTIN } from '@/core/agents/agent-choice';
import { isUuid } from '@/core/digest';
import { SkillgaugeError } from '@/core/errors';
import { storableLabel } from '@/core/label';
import { toPico, toUsd } from '@/core/prices/money';
import type { RunListing, RunSkill, RunSpec, RunSummary } from '@/core/runs/run';
import type { Spend } from '@/core/runs/spend';
import { runPassed } from '@/core/runs/summarize-run';
import type { CapUse } from '@/core/runs/trial-batches';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { authorize, type Permission, readableTeams } from '@/services/authorize';

const { spec: _spec, plan: _plan, trial_order: _order, ...narrowColumns } = getTableColumns(runs);

/** Every column but those that grow with the benchmark. */
export const RUN_COLUMNS = narrowColumns;

export type RunRow = Omit<typeof runs.$inferSelect, 'spec' | 'plan' | 'trial_order'>;

export const IS_ACTIVE: SQL = inArray(runs.status, ['queued', 'running']);

/** Of a row of `runs`: what all the runs under its cap have spent. */
export const GROUP_SPENT: SQL<Spend> = sql<Spend>`(
  select json_build_object('spent_usd', sum(spent_usd::numeric), 'unpriced_tokens', coalesce(sum(unpriced_tokens), 0))
  from runs as member where member.group_id = runs.group_id)`;

/** Of a row of `runs`; null if it has no cap. */
export const CAP_USE: SQL<CapUse | null> = sql<CapUse | null>`case when max_cost_usd is not null then json_build_object(
  'max_cost_usd', max_cost_usd, 'spent', ${GROUP_SPENT}, 'trials', (select count(*) from trials where run_id = runs.id)) end`;

export function hasExecutor(id: string, executor: string): SQL | undefined {
  return and(eq(runs.id, id), eq(runs.executor, executor));
}

/** A run and those that were started beside it. */
export function inGroupOf({ id, group_id }: Pick<RunRow, 'id' | 'group_id'>): SQL {
  return eq(runs.group_id, group_id ?? id);
}

/** The run pinned a skill that matches each of these. */
export function hasSkills(...skills: Partial<RunSkill>[]): SQL {
  return sql`${runs.skills} @> ${JSON.stringify(skills)}::text::jsonb`;
}

/** The run of a group that was asked for, as against its baselines, siblings and fresh trials. */
export function isMainRun({ purpose, variant }: RunRow): boolean {
  return purpose === 'benchmark' && variant === null;
}

export function selectRuns(condition: SQL | undefined): Promise<RunRow[]> {
  return db().select(RUN_COLUMNS).from(runs).where(condition).orderBy(runs.created_at, runs.name);
}

/** By id or by name. Names are unique within a team, and the actor's own team comes first. */
export async function findRunRow(actor: Actor, ref: string): Promise<RunRow | null> {
  const named = or(eq(runs.name, storableLabel(ref)), isUuid(ref) ? eq(runs.id, ref) : undefined);
  const rows = await selectRuns(and(readableTeams(actor, runs.team), named));
  const row = rows.find(({ id }) => id === ref) ?? rows.find(({ team }) => team === actor.team);
  if (row || rows.length < 2) return row ?? rows[0] ?? null;
  const choices = rows.map(({ id, team }) => `${id} (${team})`).join(', ');
  throw new SkillgaugeError('conflict', `Several teams have a run named "${ref}". Give its id: ${choices}.`);
}

export async function requireRunRow(actor: Actor, ref: string, permission: Permission = 'read'): Promise<RunRow> {
  const row = await findRunRow(actor, ref);
  if (!row) throw new SkillgaugeError('not_found', `There is no run "${ref}".`);
  authorize(actor, permission, row.team);
  return row;
}

/** A run shows its baseline's id and verdict to its own team, and a group of runs is cancelled and paid for as one. */
export function assertOneTeam(baseline: RunRow, { team }: Pick<RunRow, 'team'>): void {
  if (baseline.team === team) return;
  throw new SkillgaugeError(
    'invalid',
    `The run "${baseline.name}" belongs to "${baseline.team}", and not to "${team}".`,
  );
}

export async function loadSpec({ id, name, origin }: Pick<RunRow, 'id' | 'name' | 'origin'>): Promise<RunSpec> {
  const [row] = await db().select({ spec: runs.spec }).from(runs).where(eq(runs.id, id));
  if (row?.spec) return row.spec;
  throw new SkillgaugeError(
    'invalid',
    `The run "${name}" was ${origin} as results only, so it cannot be run or scored again here.`,
  );
}

/** For a summary that was stored before there were replays. */
const NOTHING_REPLAYED = { model_calls: null, replayed_calls: 0, replayed_cost_usd: 0, replayed_verdicts: 0 };

export function toListing(row: RunRow, stored: RunSummary): RunListing {
  const summary = { ...NOTHING_REPLAYED, ...stored };
  const paid = summary.cost_usd === null ? null : toUsd(toPico(summary.cost_usd) - toPico(summary.replayed_cost_usd));
  const { id, name, team, project, status, stop_reason, stop_message, pass_score, min_pass_rate } = row;
  return {
    id,
    name,
    team,
    project,
    status,
    passed: runPassed({ ...summary, status, pass_score, min_pass_rate }),
    ...summary,
    stop_reason,
    stop_message,
    pass_score,
    min_pass_rate,
    model: row.model,
    agent: row.agent ?? (row.origin === 'imported' ? null : BUILTIN),
    agent_version: row.agent_version,
    skills: row.skills,
    connector_loads: row.connector_loads,
    planned_trials: row.planned_trials,
    spent_usd: paid === null ? row.spent_usd : Math.max(row.spent_usd ?? 0, paid),
    unpriced_tokens: row.unpriced_tokens,
    max_cost_usd: row.max_cost_usd,
    replay_of: row.replay_of,
    baseline_id: row.baseline_id,
    verdict: row.verdict,
    benchmark_id: row.benchmark_id,
    origin: row.origin,
    purpose: row.purpose,
    group_id: row.group_id,
    variant: row.variant,
    started_by: row.started_by,
    created_at: row.created_at.toISOString(),
    finished_at: row.finished_at?.toISOString() ?? null,
  };
}
