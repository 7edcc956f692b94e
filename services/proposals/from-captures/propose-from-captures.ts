import { join } from 'node:path';
import { z } from 'zod';
import { dataFolder } from '@/adapters/env';
import { loadSettings } from '@/adapters/files/workspace';
import type { Actor } from '@/core/access/actor';
import { benchmarkSchema } from '@/core/benchmarks/benchmark';
import {
  FROM_CAPTURES,
  LONGEST,
  type MomentBenchmark,
  momentPrompts,
} from '@/core/benchmarks/from-captures/moment-benchmark';
import { SkillgaugeError } from '@/core/errors';
import { asObject } from '@/core/json';
import { storableLabel } from '@/core/label';
import { evidentProvider, splitModelName } from '@/core/models/model-name';
import { resolveProviders } from '@/core/models/providers';
import { parseInput } from '@/core/parse-input';
import { READ_SKILL } from '@/core/records/tool-names';
import type { Estimate } from '@/core/runs/estimate';
import { skillOfCall, trafficName } from '@/core/skills/loads';
import type { SkillSnapshot, SkillVersion } from '@/core/skills/skill';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { snapshotOf } from '@/core/skills/snapshot';
import { withoutMiddle } from '@/core/tools/cap-text';
import { db } from '@/db/client';
import type { CaptureRow } from '@/db/schema/captures';
import type { ProposalRow } from '@/db/schema/proposals';
import { authorize } from '@/services/authorize';
import { benchmarkModel } from '@/services/benchmarks/from-captures/load-turn';
import { refreshSessions } from '@/services/captures/analysis/refresh-sessions';
import { insertProposal, proposalRequestSchema } from '@/services/proposals/create-proposal';
import { estimateProposer } from '@/services/proposals/estimate-proposal';
import { baseColumns } from '@/services/proposals/proposal-rows';
import { createRun } from '@/services/runs/create-run';
import { findCheckout } from '@/services/skills/checkout';
import { findSkillVersion, getSkillVersion } from '@/services/skills/get-version';
import { listSkills } from '@/services/skills/list-skills';
import { lockSkill, recordSkillVersion, storeSeenVersion } from '@/services/skills/record-version';
import { recoverSkills } from '@/services/skills/recover-skills';
import { capturesWithText } from '@/services/skills/traffic-versions';
import { estimateMoments } from './estimate-moments';
import { findTarget } from './fix-target';
import { filesInTurns, type Sampled, sampleMoments } from './sample-moments';

export const fixRequestSchema = z.strictObject({
  model: z
    .string()
    .trim()
    .min(1)
    .max(200)
    .optional()
    .describe('Writes the edit, takes the next steps and judges them; by default, the captured one'),
  max_cost_usd: proposalRequestSchema.shape.max_cost_usd.describe('For all its calls; by default, twice the estimate'),
  moments: z.int().min(1).max(30).optional().describe('The most failing moments to test; 6 by default'),
  trials: z.int().min(1).max(20).optional().describe('How often each version takes each next step; 3 by default'),
  confirm: z.boolean().optional().describe('False leaves out the fresh trials of moments that changed'),
  benchmark: z.boolean().optional().describe("False leaves out the skill's own benchmark"),
});

export type FixRequest = z.input<typeof fixRequestSchema>;

const DEFAULTS = { moments: 6, trials: 3 };

/** A log names no provider of this workspace, so a model such as `mistral-large` goes to the provider `mistral`. */
function modelOf(row: CaptureRow, providers: string[]): string {
  const name = row.requested_model ?? row.model ?? '';
  const isOpen = row.origin !== 'gateway' && !evidentProvider(name);
  const named = isOpen && providers.find((provider) => name.startsWith(`${provider}-`));
  return named ? `${named}/${name}` : benchmarkModel(row);
}

/** The text that `read_skill` gave, for the trials of a run that came as results only: the library takes in no trial's. */
function capturedSkill(name: string, moments: Sampled[]): SkillSnapshot | null {
  const text = moments
    .flatMap(({ before }) => before)
    .find(
      (call) => call.name === READ_SKILL && skillOfCall(call) === name && !call.error && !asObject(call.arguments).file,
    )?.result;
  return text?.trim() ? snapshotOf([{ path: SKILL_FILE, content: Buffer.from(text) }], name, name) : null;
}

/** The skill that traffic calls so: as it is on disk now, or else as the library has it. */
async function currentSkill(actor: Actor, team: string, called: string): Promise<SkillVersion | null> {
  const known = (await listSkills(actor, { team })).map(({ name }) => name);
  const name = known.includes(called) ? called : known.find((each) => trafficName(each) === called);
  if (name === undefined) return null;
  const checkout = await findCheckout(actor, { team, name });
  return checkout
    ? recordSkillVersion(actor, checkout.snapshot, { team, path: checkout.path })
    : findSkillVersion(actor, { team, name });
}

interface FixPlan {
  team: string;
  benchmark: MomentBenchmark;
  /** The one to fix. It has no id if the library has yet to take it in. */
  skill: SkillSnapshot | SkillVersion;
  /** The others that the moments loaded. */
  others: SkillVersion[];
  source_ids: string[];
  estimate: Estimate;
}

/**
 * What a fix for a failure group or a recurring correction would be tested on, and what that would cost. `first` is a
 * capture to include. It throws if there can be no fix.
 */
export async function planFix(actor: Actor, id: string, input: FixRequest = {}, first?: string): Promise<FixPlan> {
  const request = parseInput(fixRequestSchema, input);
  await refreshSessions(actor);
  const target = await findTarget(actor, id);
  if (!target) throw new SkillgaugeError('not_found', `There is no failure group or recurring correction "${id}".`);
  const { team, kind, skill: name } = target;
  authorize(actor, 'change', team);
  if (name === null) {
    const advice =
      "If a skill should have been loaded, improve its description. Otherwise put the rule in a new skill, or in the agent's own instructions.";
    throw new SkillgaugeError('invalid', `No skill is to blame for this ${kind}, so there is none to edit. ${advice}`);
  }
  const moments = await sampleMoments(target, request.moments ?? DEFAULTS.moments, first);
  if (!moments[0]) {
    const reason = "None of these captures still has the conversation that led to it, from the person's message on.";
    throw new SkillgaugeError('invalid', reason);
  }
  const providers = [...resolveProviders(loadSettings(), process.env).keys()];
  const model = request.model ?? modelOf(moments[0].row, providers);
  splitModelName(model, providers);

  await recoverSkills(actor);
  const known = await currentSkill(actor, team, name);
  const given = known ?? capturedSkill(name, moments);
  if (given === null) {
    const reason = `The text of "${name}" is neither in the library nor in these captures.`;
    throw new SkillgaugeError('not_found', `${reason} Add it with "skillgauge skills add".`);
  }
  // A fault in a script is to be fixed in that script, so a skill that only traffic has shown gets those that it shows too.
  const failing = known?.seen_in_traffic ? moments.filter(({ mistake }) => mistake) : [];
  const shown = await filesInTurns(failing, name);
  const files = [...shown.files]
    .filter(([path]) => given.files.every((file) => file.path !== path))
    .map(([path, text]) => ({ path, content: Buffer.from(text) }));
  const skill = files.length > 0 ? snapshotOf([...given.files, ...files], given.name) : given;

  const loaded = moments.flatMap(({ before, step }) => [...before, ...(step ? [step] : [])].map(skillOfCall));
  const others: SkillVersion[] = [];
  for (const other of new Set(loaded))
    if (other && other !== name) others.push(...[(await currentSkill(actor, team, other)) ?? []].flat());

  const benchmark: MomentBenchmark = {
    ...benchmarkSchema.parse({
      name: `${name.slice(0, 40)} ${FROM_CAPTURES}`,
      model,
      system_prompt: withoutMiddle(moments[0].system_prompt, LONGEST.system_prompt),
      skills: [skill, ...others].map((each) => ({ name: each.name, path: SKILL_FILE })),
      trials: request.trials ?? DEFAULTS.trials,
      pass_score: 0,
      prompts: [{ text: name }],
    }),
    prompts: momentPrompts(moments, skill),
    moments: { target: { kind, id }, own_benchmark: request.benchmark ?? true, confirm: request.confirm ?? true },
  };
  const texts = await capturesWithText(known ? [known, ...others] : others);
  const source_ids = [...new Set([...[...moments, shown].flatMap((each) => each.source_ids), ...texts])];
  const writing = await estimateProposer(model, skill.text, moments.length);
  const estimate = await estimateMoments(actor, { team, benchmark, skill, writing });
  return { team, benchmark, skill, others, source_ids, estimate };
}

/** A version with more files takes the date of the one whose text it has, so that it is the one that the library shows. */
async function takeIn(actor: Actor, team: string, snapshot: SkillSnapshot): Promise<SkillVersion> {
  const [shown] = await listSkills(actor, { team, name: snapshot.name });
  const seen_at = shown ? new Date(shown.created_at) : new Date();
  const id = await db().transaction(async (tx) =>
    storeSeenVersion(tx, await lockSkill(tx, team, snapshot.name), snapshot, seen_at),
  );
  return getSkillVersion(actor, id);
}

/** Stores a proposal that is yet to be written, and the run of its moments, which calls nothing but the model. */
export async function storeFix(actor: Actor, plan: FixPlan, max_cost_usd?: number): Promise<ProposalRow> {
  const { team, benchmark, others, source_ids, estimate } = plan;
  const skill = 'id' in plan.skill ? plan.skill : await takeIn(actor, team, plan.skill);
  const run = await createRun(actor, {
    team,
    benchmark,
    skills: [skill, ...others],
    // No such folder exists, so an approval looks for the skill where the library last saw it.
    folder: join(dataFolder(), FROM_CAPTURES),
    purpose: 'baseline',
    variant: FROM_CAPTURES,
    source_ids,
  });
  return insertProposal(actor, {
    ...baseColumns(skill),
    run_id: run.id,
    origin: 'model',
    objective: 'score',
    model: storableLabel(benchmark.model),
    proposer_model: storableLabel(benchmark.model),
    max_cost_usd: max_cost_usd ?? estimate.cap_usd,
    created_by: actor.name,
  });
}

export async function proposeFromCaptures(actor: Actor, id: string, input: FixRequest = {}): Promise<ProposalRow> {
  return storeFix(actor, await planFix(actor, id, input), input.max_cost_usd);
}
