import { join } from 'node:path';
import { z } from 'zod';
import { dataFolder } from '@/adapters/env';
import { loadSettings } from '@/adapters/files/workspace';
import type { Actor } from '@/core/access/actor';
import { FROM_CAPTURES, mockedPrompts } from '@/core/benchmarks/from-captures/mocked-benchmark';
import { toYaml } from '@/core/benchmarks/from-captures/prompt-yaml';
import type { Turn } from '@/core/benchmarks/from-captures/turn';
import { parseBenchmark } from '@/core/benchmarks/parse-benchmark';
import { SkillgaugeError } from '@/core/errors';
import type { FailureGroup } from '@/core/failures/cause';
import { asObject } from '@/core/json';
import { storableLabel } from '@/core/label';
import { splitModelName } from '@/core/models/model-name';
import { resolveProviders } from '@/core/models/providers';
import { parseInput } from '@/core/parse-input';
import { READ_SKILL } from '@/core/records/tool-names';
import { skillOfCall } from '@/core/skills/loads';
import type { SkillVersion } from '@/core/skills/skill';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { snapshotOf } from '@/core/skills/snapshot';
import { db } from '@/db/client';
import type { ProposalRow } from '@/db/schema/proposals';
import { authorize } from '@/services/authorize';
import { benchmarkModel, type StoredTurn } from '@/services/benchmarks/from-captures/load-turn';
import { listFailureGroups } from '@/services/failures/list-failure-groups';
import { insertProposal, proposalRequestSchema } from '@/services/proposals/create-proposal';
import { baseColumns } from '@/services/proposals/proposal-rows';
import { createRun } from '@/services/runs/create-run';
import { findSkillVersion } from '@/services/skills/get-version';
import { listSkills } from '@/services/skills/list-skills';
import { lockSkill, storeSeenVersion } from '@/services/skills/record-version';
import { newestOfGroup, sampleTurns } from './sample-turns';

export const fixRequestSchema = z.strictObject({
  model: z
    .string()
    .trim()
    .min(1)
    .max(200)
    .optional()
    .describe('Runs the prompts and writes the edit; by default, the captured one'),
  max_cost_usd: proposalRequestSchema.shape.max_cost_usd.describe('For all its calls'),
});

export type FixRequest = z.input<typeof fixRequestSchema>;

async function requireGroup(actor: Actor, id: string): Promise<FailureGroup> {
  const [group] = await listFailureGroups(actor, { cause: id });
  if (!group) throw new SkillgaugeError('not_found', `There is no failure group "${id}".`);
  authorize(actor, 'change', group.team);
  return group;
}

async function inLibrary(actor: Actor, team: string, name: string): Promise<SkillVersion | null> {
  return (await listSkills(actor, { team, name })).length > 0 ? findSkillVersion(actor, { team, name }) : null;
}

function capturedText(name: string, turns: Turn[]): string | null {
  const text = turns
    .flatMap(({ tool_calls }) => tool_calls)
    .find(
      (call) => call.name === READ_SKILL && skillOfCall(call) === name && !call.error && !asObject(call.arguments).file,
    )?.result;
  return text?.trim() ? text : null;
}

/** The library's current version, or else the text that the agent was given, which it takes in as seen in traffic. */
async function findSkill(actor: Actor, team: string, name: string, turns: Turn[]): Promise<SkillVersion | null> {
  const [known, text] = [await inLibrary(actor, team, name), capturedText(name, turns)];
  if (known || text === null) return known;
  const snapshot = snapshotOf([{ path: SKILL_FILE, content: Buffer.from(text) }], name, name);
  await db().transaction(async (tx) => storeSeenVersion(tx, await lockSkill(tx, team, name), snapshot, new Date()));
  return inLibrary(actor, team, name);
}

export interface CaptureSample {
  team: string;
  name: string;
  skill_text: string;
  model: string;
  failing: StoredTurn[];
  passing: StoredTurn[];
}

/** What a fix for a failure group would be made from, `first` being a capture to include. It throws if there can be none. */
export async function sampleGroup(
  actor: Actor,
  groupId: string,
  given?: string,
  first?: string,
): Promise<CaptureSample> {
  const group = await requireGroup(actor, groupId);
  const { team, skill: name } = group;
  if (name === null)
    throw new SkillgaugeError('invalid', 'These captures show no skill in use, so there is none to fix.');
  const { failing, passing } = await sampleTurns(group, name, first);
  if (!failing[0]) throw new SkillgaugeError('invalid', 'None of these captures holds what the user asked.');
  const skill_text = (await inLibrary(actor, team, name))?.text ?? capturedText(name, [...failing, ...passing]);
  if (skill_text === null) {
    throw new SkillgaugeError(
      'not_found',
      `The text of "${name}" is neither in the library nor in these captures. Add it with "skillgauge skills add".`,
    );
  }
  const [newest] = await newestOfGroup(group.id, 1);
  const model = given ?? (newest ? benchmarkModel(newest) : '');
  splitModelName(model, [...resolveProviders(loadSettings(), process.env).keys()]);
  return { team, name, skill_text, model, failing, passing };
}

/**
 * Stores a proposal for a failure group, yet to be written, with a benchmark made of the group's captures. That has
 * mocks, and no variable, host or connector, so nothing but the model is ever called.
 */
export async function proposeFromCaptures(
  actor: Actor,
  groupId: string,
  input: FixRequest = {},
  first?: string,
): Promise<ProposalRow> {
  const request = parseInput(fixRequestSchema, input);
  const { team, name, model, failing, passing } = await sampleGroup(actor, groupId, request.model, first);
  const turns = [...failing, ...passing];
  const skill = (await findSkill(actor, team, name, turns)) as SkillVersion;
  const loaded = new Set(turns.flatMap(({ tool_calls }) => tool_calls.flatMap((call) => skillOfCall(call) ?? [])));
  const skills = [skill];
  for (const other of loaded)
    if (other !== name) skills.push(...[(await findSkill(actor, team, other, turns)) ?? []].flat());

  const text = toYaml({
    name: `${name.slice(0, 40)} ${FROM_CAPTURES}`,
    model,
    system_prompt: failing[0]?.system_prompt,
    skills: skills.map((each) => ({ name: each.name, path: SKILL_FILE })),
    prompts: mockedPrompts(
      failing,
      passing,
      skills.map((each) => each.name),
    ),
  });
  const benchmark = await parseBenchmark(text, 'The benchmark from these captures');
  // No such folder exists, so an approval looks for the skill where the library last saw it.
  const folder = join(dataFolder(), FROM_CAPTURES);
  const run = await createRun(actor, {
    team,
    benchmark,
    skills,
    text,
    folder,
    purpose: 'baseline',
    variant: FROM_CAPTURES,
    source_ids: [...new Set(turns.flatMap(({ source_ids }) => source_ids))],
  });
  return insertProposal(actor, {
    ...baseColumns(skill),
    run_id: run.id,
    origin: 'model',
    objective: 'score',
    model: storableLabel(model),
    proposer_model: storableLabel(model),
    max_cost_usd: request.max_cost_usd,
    created_by: actor.name,
  });
}
