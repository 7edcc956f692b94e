import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { capUsed, NOTHING_SPENT } from '@/core/runs/spend';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { getSkillVersion } from '@/services/skills/get-version';
import { createRun, pinnedBy } from './create-run';
import { type ExecuteOptions, executeRun, reopenRun } from './execute-run';
import { getRunWithTrials, type RunWithTrials } from './get-run';
import { findRunRow, GROUP_SPENT, requireRunRow } from './run-rows';

export interface VariantOptions extends ExecuteOptions {
  /** The id or name of the run whose spec is run again. */
  run: string;
  purpose: 'confirmation' | 'candidate';
  /** Stored versions, by id, that take the place of the run's skills of the same name. */
  skill_version_ids?: string[];
  /** Prompt ids; by default, all. */
  prompts?: string[];
  trials?: number;
  /** The run whose spending cap pays for this, with what it has left; by default, `run`. */
  charge_to?: string;
  /** A cap of its own, in place of that; null for none. */
  max_cost_usd?: number | null;
  /** A run of this name that exists is finished, and not repeated. */
  name?: string;
  /** Told the new run's id before its first trial. */
  onCreated?(id: string): Promise<void>;
}

/** How much of its spending cap a run has used, together with its siblings and confirmations. */
export async function groupSpent({ id }: { id: string }): Promise<number> {
  const [group] = await db().select({ spent: GROUP_SPENT }).from(runs).where(eq(runs.id, id));
  return capUsed(group?.spent ?? NOTHING_SPENT);
}

/** What is left under a run's spending cap, which its siblings and confirmations share; null if it has none. */
export async function budgetLeft(actor: Actor, ref: string): Promise<number | null> {
  const { id, max_cost_usd } = await requireRunRow(actor, ref);
  return max_cost_usd === null ? null : Math.max(0, max_cost_usd - (await groupSpent({ id })));
}

/**
 * Runs fresh trials of a stored run's spec in this process, as a run that stays out of histories. At the cap or on a
 * cancel it comes back unfinished, with its `stop_reason` and the trials that it has.
 */
export async function runVariant(actor: Actor, options: VariantOptions): Promise<RunWithTrials> {
  const begun = options.name === undefined ? null : await findRunRow(actor, options.name);
  if (begun) {
    await reopenRun(begun.id);
    await executeRun(actor, begun.id, options);
    return getRunWithTrials(actor, begun.id);
  }
  const source = await requireRunRow(actor, options.run, 'change');
  const payer = options.charge_to ? await requireRunRow(actor, options.charge_to, 'change') : source;
  const { benchmark, ...pinned } = await pinnedBy(source);

  const replacements = await Promise.all((options.skill_version_ids ?? []).map((id) => getSkillVersion(actor, id)));
  const stranger = replacements.find(
    ({ name, team }) => team !== source.team || !source.skills.some((skill) => skill.name === name),
  );
  if (stranger) throw new SkillgaugeError('invalid', `The run "${source.name}" has no skill "${stranger.name}".`);
  const skills = pinned.skills.map((own) => replacements.find(({ name }) => name === own.name) ?? own);

  const wanted = options.prompts && new Set(options.prompts);
  const prompts = benchmark.prompts.filter(({ id }) => wanted?.has(id) ?? true);
  if (prompts.length === 0) throw new SkillgaugeError('invalid', `The run "${source.name}" has none of those prompts.`);

  const ownCap = options.max_cost_usd !== undefined;
  const max_cost_usd = (ownCap ? options.max_cost_usd : payer.max_cost_usd) ?? undefined;
  const { id } = await createRun(actor, {
    ...pinned,
    name: options.name,
    benchmark: {
      ...benchmark,
      name: options.purpose,
      prompts,
      trials: options.trials ?? benchmark.trials,
      max_cost_usd,
    },
    skills,
    purpose: options.purpose,
    group_id: ownCap ? null : payer.group_id,
  });
  await options.onCreated?.(id);
  await executeRun(actor, id, options);
  return getRunWithTrials(actor, id);
}
