import { randomUUID } from 'node:crypto';
import type { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { formatUsd } from '@/core/format/money';
import { parseInput } from '@/core/parse-input';
import type { Sides } from '@/core/runs/sides';
import { getSkillVersion } from '@/services/skills/get-version';
import { createRun, type NewRun, pinnedBy } from './create-run';
import { queueRunSchema } from './queue-run';
import { dispatchGroup } from './ready-runs';
import { reopenRuns } from './resume-run';
import { assertOneTeam, type RunRow, requireRunRow } from './run-rows';
import { groupSpent } from './run-variant';

export const limitsSchema = queueRunSchema.pick({ trials: true, max_cost_usd: true });

export type RunLimits = z.input<typeof limitsSchema>;

/** A new run for the workers, of all that `source` pinned. */
async function copyOf(source: RunRow, limits: RunLimits): Promise<NewRun> {
  const { benchmark, ...pinned } = await pinnedBy(source);
  if (source.purpose === 'candidate' || source.skills.some(({ version }) => version === null)) {
    throw new SkillgaugeError('conflict', `"${source.name}" tested a proposal, so only its proposal can run it again.`);
  }
  const { trials = benchmark.trials, max_cost_usd = benchmark.max_cost_usd } = parseInput(limitsSchema, limits);
  return { ...pinned, benchmark: { ...benchmark, trials, max_cost_usd }, for_workers: true };
}

/** Has the workers finish a run that stopped early. Its stored trials are kept. */
export async function queueResume(actor: Actor, ref: string, limits: RunLimits = {}): Promise<void> {
  const { max_cost_usd } = parseInput(limitsSchema, limits);
  const run = await requireRunRow(actor, ref, 'change');
  const [cap, spent] = [max_cost_usd ?? run.max_cost_usd, await groupSpent(run)];
  if (cap !== null && spent >= cap) {
    throw new SkillgaugeError('invalid', `It has used ${formatUsd(spent)}, so give it a spending cap above that.`);
  }
  await dispatchGroup(await reopenRuns(actor, ref, { max_cost_usd, for_workers: true }));
}

/** Runs both sides of a comparison again, under one cap and outside the history. Returns the new candidate's id. */
export async function queuePairAgain(actor: Actor, refs: Sides<string>, limits: RunLimits): Promise<string> {
  const candidate = await copyOf(await requireRunRow(actor, refs.candidate, 'change'), limits);
  const source = await requireRunRow(actor, refs.baseline, 'change');
  assertOneTeam(source, candidate);
  const baseline = await copyOf(source, { ...limits, max_cost_usd: candidate.benchmark.max_cost_usd });
  const group_id = randomUUID();
  const first = await createRun(actor, { ...baseline, group_id, purpose: 'baseline', variant: 'baseline again' });
  const main = await createRun(actor, {
    ...candidate,
    group_id,
    variant: 'candidate again',
    baseline_id: first.id,
    against: first.name,
    confirm_flips: true,
  });
  await dispatchGroup({ main });
  return main.id;
}

/** Runs what `ref` ran with another version of one of its skills, outside the history. No file is touched. */
export async function queueVersionRun(
  actor: Actor,
  ref: string,
  versionId: string,
  limits: RunLimits = {},
): Promise<string> {
  const source = await requireRunRow(actor, ref, 'change');
  const copy = await copyOf(source, limits);
  const skill = await getSkillVersion(actor, versionId);
  const place = copy.skills.findIndex(({ name }) => name === skill.name);
  if (place < 0 || skill.team !== source.team || skill.version === null) {
    throw new SkillgaugeError('invalid', `The run "${source.name}" cannot take that version of "${skill.name}".`);
  }
  const main = await createRun(actor, {
    ...copy,
    skills: copy.skills.with(place, skill),
    variant: `${skill.name} v${skill.version}`,
    baseline_id: source.id,
    confirm_flips: true,
  });
  await dispatchGroup({ main });
  return main.id;
}
