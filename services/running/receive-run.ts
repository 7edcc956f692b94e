import { and, eq, ne } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { asUuid, digest } from '@/core/digest';
import { storableLabel } from '@/core/label';
import { parseInput } from '@/core/parse-input';
import type { RunSkill } from '@/core/runs/run';
import { type RunReceipt, type RunReport, reportWithoutText, runReportSchema } from '@/core/runs/run-report';
import { maskSecrets } from '@/core/secrets/mask';
import { snapshotOf } from '@/core/skills/snapshot';
import { storableJson } from '@/core/text';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { authorize } from '@/services/authorize';
import { ensureBenchmark } from '@/services/benchmarks/ensure-benchmark';
import { compareFinishedRun } from '@/services/comparisons/compare-finished-run';
import { shortfallOf } from '@/services/runs/execution/run-state';
import { RUN_COLUMNS, type RunRow, selectRuns } from '@/services/runs/run-rows';
import { recordSkillVersion } from '@/services/skills/record-version';
import { teamNamed } from '@/services/team-named';
import { keepsUsageOnly } from '@/services/teams/usage-only';
import { addConfirmation } from './sent-confirmations';

/** Matched by content: a version that the team has keeps its number. A branch's version does not become the current one. */
async function matchSkills(actor: Actor, team: string, sent: RunReport['skills']): Promise<RunSkill[]> {
  const skills: RunSkill[] = [];
  for (const skill of sent) {
    const files = skill.files.map(({ path, content, executable = false }) => ({
      path,
      content: Buffer.from(content, 'base64'),
      executable,
    }));
    const { id, name, version } = await recordSkillVersion(actor, snapshotOf(files, skill.name), { team });
    skills.push({ name, version, version_id: id });
  }
  return skills;
}

/** CI jobs reuse names, and two runs under one name would have their captures mixed. */
async function freeName(team: string, id: string, wanted: string): Promise<string> {
  const taken = await selectRuns(and(eq(runs.team, team), eq(runs.name, storableLabel(wanted)), ne(runs.id, id)));
  return storableLabel(taken.length > 0 ? `${wanted}-${id.slice(0, 6)}` : wanted);
}

/**
 * Stores a run that was executed elsewhere, as data. The sender reports it once before its captures and once after,
 * and it counts as complete only when every trial is here.
 */
export async function receiveRun(actor: Actor, input: object): Promise<RunReceipt> {
  const { skills: sentSkills, confirms, ...sent } = parseInput(runReportSchema, input);
  const team = await teamNamed(actor, sent.team ?? actor.team);
  authorize(actor, 'change', team);
  const kept = storableJson((await keepsUsageOnly(team)) ? reportWithoutText(sent) : sent);
  const { source_id, source_group_id, source_baseline_id, path, project = null, ...report } = kept;
  // Derived, so that a sender can neither choose nor touch the id of a run that it did not send.
  const own = (sourceId: string): string => asUuid(digest(`sent\0${team}\0${sourceId}`));
  const id = own(source_id);

  const skills = await matchSkills(actor, team, sentSkills);
  const state = {
    status: 'incomplete' as const,
    stop_reason: report.stop_reason ?? null,
    stop_message: report.stop_message === undefined ? null : maskSecrets(report.stop_message),
    spent_usd: report.spent_usd ?? null,
    // It is not known yet when the run is first reported.
    agent_version: report.agent_version ?? null,
    finished_at: new Date(),
  };
  const [row] = (await db()
    .insert(runs)
    .values({
      ...report,
      ...state,
      id,
      team,
      name: await freeName(team, id, report.name),
      origin: 'sent',
      project: project && storableLabel(project),
      benchmark_id: await ensureBenchmark({ team, path, project }),
      group_id: own(source_group_id),
      baseline_id: source_baseline_id && own(source_baseline_id),
      plan: report.plan.map((prompt) => ({ id: prompt.id, text: maskSecrets(prompt.text) })),
      skills,
      started_by: actor.name,
    })
    .onConflictDoUpdate({ target: runs.id, set: state })
    .returning(RUN_COLUMNS)) as [RunRow];

  const shortfall = report.status === 'complete' ? await shortfallOf(row) : null;
  const ending = shortfall
    ? { stop_reason: shortfall.reason, stop_message: shortfall.message }
    : { status: report.status };
  await db().update(runs).set(ending).where(eq(runs.id, id));
  if (confirms) await addConfirmation(actor, row, confirms);
  if (report.status === 'complete' && !shortfall) await compareFinishedRun(actor, row);
  return { id, name: row.name, team, skills: row.skills.map(({ name, version }) => ({ name, version: version ?? 0 })) };
}
