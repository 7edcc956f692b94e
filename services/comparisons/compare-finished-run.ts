import { isDeepStrictEqual } from 'node:util';
import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import type { Comparison } from '@/core/comparisons/comparison';
import { agentName } from '@/core/runs/agent-name';
import { furtherSetups, isSameSetup } from '@/core/runs/agent-rows';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { usualBaselineOf } from '@/services/runs/find-baseline';
import { findRunRow, inGroupOf, isMainRun, type RunRow, selectRuns } from '@/services/runs/run-rows';
import { compareRuns } from './compare-runs';

async function baselineOf(actor: Actor, run: RunRow): Promise<RunRow | null | undefined> {
  const id = run.baseline_id ?? (run.against === null && (await usualBaselineOf(run)));
  return id ? findRunRow(actor, id) : null;
}

/** For a further agent or model of `main`: the run that it had beside `main`'s baseline, if it had one. */
export async function counterpartOf(
  run: Pick<RunRow, 'purpose' | 'variant' | 'agent' | 'model'>,
  baseline: RunRow,
): Promise<RunRow | undefined> {
  const group = furtherSetups(baseline, await selectRuns(inGroupOf(baseline)));
  const isAlike = (other: RunRow): boolean =>
    isDeepStrictEqual(other.skills, baseline.skills) && isSameSetup(other, run);
  return [baseline, ...group].find(isAlike);
}

/**
 * Each further agent or model is judged against its own earlier run too. This compares, and confirms the flips of,
 * those pairs in `member`'s group of which both runs have finished, in whichever order they did.
 */
export async function confirmFurtherSetups(actor: Actor, member: RunRow, signal?: AbortSignal): Promise<void> {
  const group = await selectRuns(inGroupOf(member));
  const main = group.find(isMainRun);
  const baseline = main && (await baselineOf(actor, main));
  if (!main || !baseline || baseline.team !== main.team) return;
  const confirm = main.confirm_flips ? 'regressions' : 'none';
  for (const run of furtherSetups(main, group)) {
    const own = run.status === 'complete' ? await counterpartOf(run, baseline) : undefined;
    if (own?.status !== 'complete' || ![main.id, run.id, own.id].includes(member.id)) continue;
    await compareRuns(actor, { baseline: own.id, candidate: run.id, confirm, signal });
  }
}

/** Compares a complete run with the run that it was started against, else its benchmark's usual baseline. */
export async function compareFinishedRun(
  actor: Actor,
  run: RunRow,
  signal?: AbortSignal,
  { mayConfirm = true } = {},
): Promise<Comparison | null> {
  const isSibling = run.variant !== null && (run.purpose === 'benchmark' || run.purpose === 'baseline');
  if (mayConfirm && isSibling) await confirmFurtherSetups(actor, run, signal);
  if (run.purpose !== 'benchmark') return null;
  const baseline = await baselineOf(actor, run);
  if (!baseline) return null;
  await db().update(runs).set({ baseline_id: baseline.id }).where(eq(runs.id, run.id));
  // Whoever has just changed the model or the agent does not expect to pay for the old one again, unless they named its run.
  const expected = run.against !== null || (baseline.model === run.model && agentName(baseline) === agentName(run));
  const confirm = mayConfirm && run.confirm_flips && expected && baseline.team === run.team ? 'regressions' : 'none';
  return compareRuns(actor, { baseline: baseline.id, candidate: run.id, confirm, signal });
}
