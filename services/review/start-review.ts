import { and, eq } from 'drizzle-orm';
import { defaultModel, providerOf } from '@/adapters/models/endpoint';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { plural } from '@/core/format/number';
import { EXAMPLE_MODEL } from '@/core/models/default-model';
import { isSimulatedModel } from '@/core/models/simulated';
import { type Review, type ReviewFilters, reviewRequestSchema } from '@/core/review/review';
import type { Estimate } from '@/core/runs/estimate';
import { db } from '@/db/client';
import { reviewTasks } from '@/db/schema/reviews';
import { teams } from '@/db/schema/teams';
import { authorize, permittedTeams } from '@/services/authorize';
import { refreshSessions } from '@/services/captures/analysis/refresh-sessions';
import { estimateCalls } from '@/services/runs/estimate-cost';
import { enqueue } from '@/services/tasks/queue/enqueue';
import { parseTeamInput } from '@/services/team-named';
import { getReview } from './get-review';
import { countUnread } from './unread-turns';
import { openReviewModel, workReview } from './work-review';

interface Plan {
  teams: string[];
  filters: ReviewFilters;
  model: string;
  max_cost_usd: number;
}

/** Typical of coding agents' sessions: the instructions of a request, and each turn with its answer. */
const TOKENS = { request: 700, turn: 250, answer: 30 };

/** The teams that the actor may change and that keep content. One that is named must be such a team. */
export async function reviewableTeams(actor: Actor, named?: string): Promise<string[]> {
  if (named) authorize(actor, 'change', named);
  const found = await db()
    .select()
    .from(teams)
    .where(and(permittedTeams(actor, 'change', teams.name), named ? eq(teams.name, named) : undefined));
  if (named && !found[0]) throw new SkillgaugeError('not_found', `There is no team "${named}".`);
  if (named && !found[0]?.keep_content)
    throw new SkillgaugeError('invalid', `The team "${named}" keeps usage only, so no model may read its sessions.`);
  return found.filter(({ keep_content }) => keep_content).map(({ name }) => name);
}

/** Throws unless there is a model, of a known provider. Its key is for the process that calls it to have. */
export function chooseModel(named?: string): string {
  const model = named ?? defaultModel();
  if (!model) {
    const advice = `Name one, such as ${EXAMPLE_MODEL}, and set its provider's key.`;
    throw new SkillgaugeError('invalid', `A review needs a model. ${advice}`);
  }
  providerOf(model);
  return model;
}

async function planReview(actor: Actor, input: object): Promise<Plan> {
  const { model, budget_usd, ...filters } = await parseTeamInput(actor, reviewRequestSchema, input);
  const teams = await reviewableTeams(actor, filters.team);
  if (teams.length === 0 && !actor.admin)
    throw new SkillgaugeError('invalid', 'Your teams keep usage only, so no model may read their sessions.');
  return { teams, filters, model: chooseModel(model), max_cost_usd: budget_usd };
}

async function createTask(values: typeof reviewTasks.$inferInsert): Promise<string> {
  const [row] = await db().insert(reviewTasks).values(values).returning({ id: reviewTasks.id });
  return row?.id as string;
}

/** What reading every unread turn would cost. It calls no model. */
export async function estimateReview(actor: Actor, input: object): Promise<Estimate> {
  const { teams, filters, model, max_cost_usd } = await planReview(actor, input);
  await refreshSessions(actor);
  const { batches: calls, turns, sessions, sampled } = await countUnread(teams, filters);
  if (turns === 0) return { parts: [], notes: ['There is no unread turn.'], cap_usd: max_cost_usd, spent_usd: 0 };
  const part = await estimateCalls(model, model, calls, {
    input_tokens: Math.ceil(TOKENS.request + (TOKENS.turn * turns) / calls),
    output_tokens: Math.ceil((TOKENS.answer * turns) / calls),
  });
  const notes = [
    `${sampled ? 'About ' : ''}${plural(turns, 'unread turn')} in ${plural(sessions, 'session')}. The newest are read first.`,
  ];
  if (isSimulatedModel(model)) notes.push('This model is simulated, and goes by keywords alone.');
  return { parts: [part], notes, cap_usd: max_cost_usd, spent_usd: 0 };
}

/** Hands a review to the workers, which use their own keys. */
export async function queueReview(actor: Actor, input: object): Promise<Review> {
  const id = await createTask({ ...(await planReview(actor, input)), for_workers: true });
  await enqueue('review', { review_id: id });
  return getReview(actor, id);
}

/** Reviews in this process, with its keys. `onStart` gets the review's id. */
export async function runReview(
  actor: Actor,
  input: object,
  { signal, onStart }: { signal?: AbortSignal; onStart?(id: string): void } = {},
): Promise<Review> {
  const { filters, ...plan } = await planReview(actor, input);
  openReviewModel(plan.model);
  const id = await createTask({ ...plan, for_workers: false });
  onStart?.(id);
  await workReview(actor, id, { signal, filters });
  return getReview(actor, id);
}
