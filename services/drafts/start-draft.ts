import { and, eq } from 'drizzle-orm';
import { pairAgents } from '@/adapters/agents/open-agent';
import { workspaceRoot } from '@/adapters/env';
import { shownPath } from '@/adapters/files/shown-path';
import { defaultModel, providerOf } from '@/adapters/models/endpoint';
import type { Actor } from '@/core/access/actor';
import { BUILTIN } from '@/core/agents/agent-choice';
import { type Draft, draftRequestSchema } from '@/core/drafts/draft';
import { draftRequest, WANTED } from '@/core/drafts/draft-request';
import { isUnderWay } from '@/core/drafts/wording';
import { SkillgaugeError } from '@/core/errors';
import { plural } from '@/core/format/number';
import { EXAMPLE_MODEL } from '@/core/models/default-model';
import { isSimulatedModel } from '@/core/models/simulated';
import type { CostPart, Estimate } from '@/core/runs/estimate';
import { capUsed } from '@/core/runs/spend';
import type { SkillVersion } from '@/core/skills/skill';
import { db } from '@/db/client';
import { type DraftRow, drafts } from '@/db/schema/drafts';
import { assertSkillOpenTo } from '@/services/access/ownership';
import { recordAudit } from '@/services/audit/record-audit';
import { authorize, authorizeAnywhere } from '@/services/authorize';
import { estimateCalls } from '@/services/runs/estimate-cost';
import { findCheckout, withSkillLock } from '@/services/skills/checkout';
import { getSkill } from '@/services/skills/get-skill';
import { findSkillVersion } from '@/services/skills/get-version';
import { syncWorkspace } from '@/services/skills/sync-workspace';
import { teamOfSkill } from '@/services/skills/team-of-skill';
import { pausedKey, unpause } from '@/services/tasks/paused';
import { enqueue } from '@/services/tasks/queue/enqueue';
import { parseTeamInput } from '@/services/team-named';
import { findDraftRows, getDraft } from './get-draft';
import { realUses } from './real-uses';
import { checkDraftNeeds, workDraft } from './work-draft';

type Settings = Pick<
  DraftRow,
  'team' | 'skill' | 'version' | 'skill_path' | 'model' | 'drafter_model' | 'agent' | 'trials'
>;

interface Plan {
  settings: Settings;
  skill: SkillVersion;
  budget_usd: number;
}

/** `file` is a SKILL.md that the caller trusts. The tests go beside it, where it is a copy of the library's. */
async function planDraft(actor: Actor, input: object, file?: string): Promise<Plan> {
  authorizeAnywhere(actor, 'change');
  const { skill: name, agent, trials, budget_usd, ...request } = await parseTeamInput(actor, draftRequestSchema, input);
  await syncWorkspace(actor);
  const team = await teamOfSkill(actor, name, request.team);
  authorize(actor, 'change', team);
  await getSkill(actor, name, team);
  const checkout = await findCheckout(actor, { team, name });
  if (!checkout) {
    const remedy = 'Add it with: skillgauge skills add FOLDER';
    throw new SkillgaugeError(
      'invalid',
      `The folder of "${name}" is not on this machine, so it has no place for tests. ${remedy}`,
    );
  }
  await assertSkillOpenTo(actor, team, checkout);
  const model = request.model ?? defaultModel();
  if (!model)
    throw new SkillgaugeError(
      'invalid',
      `A draft needs a model. Name one, such as ${EXAMPLE_MODEL}, and set its provider's key.`,
    );
  const drafter_model = request.drafter_model ?? model;
  providerOf(drafter_model);
  pairAgents([agent], [model]);
  const skill = await findSkillVersion(actor, { team, name });
  const place = {
    team,
    skill: name,
    version: skill.version ?? 0,
    skill_path: shownPath(file ?? checkout.path, workspaceRoot()),
  };
  return { settings: { ...place, model, drafter_model, agent, trials }, skill, budget_usd };
}

async function latestDraft(actor: Actor, { team, skill }: Settings): Promise<DraftRow | undefined> {
  return (await findDraftRows(actor, and(eq(drafts.team, team), eq(drafts.skill, skill)), 1))[0];
}

/** A draft that stopped early goes on if it is asked for again, unchanged. */
function goesOn(row: DraftRow | undefined, settings: Settings): row is DraftRow {
  if (!row || row.status === 'complete' || row.tests.length === 0) return false;
  return Object.entries(settings).every(([key, value]) => row[key as keyof Settings] === value);
}

/** In tokens: what an agent sends before any skill, what each step adds, and what a model writes. */
const TYPICAL = { builtin: 900, client: 11_000, steps: 5, step: 600, reply: 300, tests: 6000 };

/** What drafting and trying the tests would cost. It calls no model. */
export async function estimateDraft(actor: Actor, input: object, file?: string): Promise<Estimate> {
  const { settings, skill, budget_usd } = await planDraft(actor, input, file);
  const { team, model, drafter_model, agent, trials } = settings;
  const [uses, latest] = await Promise.all([realUses(team, skill.name), latestDraft(actor, settings)]);
  const tokensIn = (text: string): number => Math.ceil(text.length / 4);
  const opening = agent === BUILTIN ? TYPICAL.builtin : TYPICAL.client;
  async function trialsPart(label: string, count: number, steps: number, loaded: number): Promise<CostPart> {
    const input_tokens = steps * opening + (steps - 1) * (loaded + (steps * TYPICAL.step) / 2);
    const tokens = { input_tokens, output_tokens: steps * TYPICAL.reply };
    return { ...(await estimateCalls(label, model, count * trials, tokens)), unit: 'trial' };
  }
  const request = JSON.stringify(draftRequest({ skill, uses, programs: '', earlier: [] }));
  const parts = [
    await estimateCalls(`Writing, on ${drafter_model}`, drafter_model, 1, {
      input_tokens: tokensIn(request),
      output_tokens: TYPICAL.tests,
    }),
    await trialsPart('Tasks with the skill', WANTED.tasks, TYPICAL.steps, tokensIn(skill.text)),
    await trialsPart('Tasks without it', WANTED.tasks, TYPICAL.steps, 0),
    await trialsPart('Requests', WANTED.requests, 1, 0),
  ];
  const shown =
    uses.length > 0
      ? `and ${plural(uses.length, 'sample')} from real sessions, masked`
      : 'and nothing from real sessions';
  const notes = [
    `The model is sent the skill's files, ${shown}. It is asked once more if a task is dropped.`,
    `The tests are not written yet, so this takes a task to be ${TYPICAL.steps} steps.`,
  ];
  const isBegun = goesOn(latest, settings);
  if (isBegun) notes.push('It continues the draft that stopped, without paying again for finished trials.');
  if (isSimulatedModel(drafter_model))
    notes.push('This model is simulated, and writes tests only for the sample skills.');
  return { parts: parts.slice(isBegun ? 1 : 0), notes, cap_usd: budget_usd, spent_usd: 0 };
}

/** A skill has one draft at a time. `is_new` is false for one that was under way already. */
function openDraft(
  actor: Actor,
  { settings, budget_usd }: Plan,
  for_workers: boolean,
): Promise<{ id: string; is_new: boolean }> {
  const { team, skill } = settings;
  return withSkillLock({ team, name: skill }, async () => {
    const latest = await latestDraft(actor, settings);
    if (latest && isUnderWay(latest)) return { id: latest.id, is_new: false };
    await recordAudit(actor, {
      action: 'skill.draft',
      team,
      target: skill,
      detail: { model: settings.drafter_model, budget_usd },
    });
    if (goesOn(latest, settings)) {
      const reopened = {
        status: 'queued',
        message: null,
        cancel_requested: false,
        executor: null,
        for_workers,
      } as const;
      await db()
        .update(drafts)
        .set({ ...reopened, max_cost_usd: capUsed(latest) + budget_usd })
        .where(eq(drafts.id, latest.id));
      return { id: latest.id, is_new: true };
    }
    const values = { ...settings, max_cost_usd: budget_usd, for_workers, started_by: actor.name };
    const [row] = await db().insert(drafts).values(values).returning({ id: drafts.id });
    return { id: row?.id as string, is_new: true };
  });
}

/** Hands a draft to the workers, which use their own keys. Asked twice, it gives the same draft. */
export async function queueDraft(actor: Actor, input: object, file?: string): Promise<Draft> {
  const { id } = await openDraft(actor, await planDraft(actor, input, file), true);
  await unpause(pausedKey('draft', id));
  await enqueue('draft', { draft_id: id });
  return getDraft(actor, id);
}

/** Drafts in this process, with its keys. `onStart` gets the draft's id. */
export async function runDraft(
  actor: Actor,
  input: object,
  { file, signal, onStart }: { file?: string; signal?: AbortSignal; onStart?(id: string): void } = {},
): Promise<Draft> {
  const plan = await planDraft(actor, input, file);
  await checkDraftNeeds(plan.settings, plan.skill);
  const { id, is_new } = await openDraft(actor, plan, false);
  if (!is_new) {
    const remedy = "Wait for it, or stop it on the skill's page.";
    throw new SkillgaugeError('conflict', `Tests for "${plan.skill.name}" are being drafted already. ${remedy}`);
  }
  onStart?.(id);
  await workDraft(actor, id, signal);
  return getDraft(actor, id);
}
