import { eq } from 'drizzle-orm';
import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { label, spendingCap } from '@/core/input-fields';
import { LOOP_DEFAULTS } from '@/core/loops/loop';
import { parseInput } from '@/core/parse-input';
import { splitPrompts } from '@/core/proposals/splits';
import { TOKENS_PER_DOLLAR } from '@/core/runs/spend';
import { db } from '@/db/client';
import { type LoopRow, loops } from '@/db/schema/loops';
import { discardRuns } from '@/services/runs/discard-runs';
import { planRuns } from '@/services/runs/plan-runs';
import { loadSpec, type RunRow } from '@/services/runs/run-rows';
import { listTeams } from '@/services/teams/list-teams';
import { requireLoopRow } from './loop-rows';

export const loopOptionsSchema = z.strictObject({
  team: label.optional(),
  skill: label.optional().describe('By default, the one that the failures point to'),
  target: z.number().min(0).max(100).default(LOOP_DEFAULTS.target).describe('The score at which it stops'),
  max_cost_usd: spendingCap.default(LOOP_DEFAULTS.max_cost_usd).describe('For all its calls'),
  max_tokens: z.int().positive().optional().describe('The budget of a model that has no price'),
  max_rounds: z.int().min(1).max(100).default(LOOP_DEFAULTS.max_rounds),
  candidates: z.int().min(1).max(8).default(LOOP_DEFAULTS.candidates).describe('Edits tried in each round'),
});

export type LoopOptions = z.input<typeof loopOptionsSchema>;

type Settings = Omit<z.output<typeof loopOptionsSchema>, 'max_tokens'> & { max_tokens: number };

export function loopSettings(options: LoopOptions): Settings {
  const settings = parseInput(loopOptionsSchema, options);
  return { ...settings, max_tokens: settings.max_tokens ?? Math.ceil(settings.max_cost_usd * TOKENS_PER_DOLLAR) };
}

async function assertImprovable(actor: Actor, run: RunRow, skill: string | undefined): Promise<void> {
  const names = run.skills.map(({ name }) => name);
  if (names.length === 0)
    throw new SkillgaugeError('invalid', 'The benchmark has no skill, so there is none to improve.');
  if (skill !== undefined && !names.includes(skill))
    throw new SkillgaugeError('not_found', `The benchmark has no skill "${skill}". It has: ${names.join(', ')}.`);
  if ((await listTeams(actor)).some(({ name, keep_content }) => name === run.team && !keep_content))
    throw new SkillgaugeError(
      'invalid',
      `Edits are written from conversations, and the team "${run.team}" keeps usage only.`,
    );
  splitPrompts((await loadSpec(run)).benchmark.prompts);
}

/** Pins the benchmark at `file`, a path that the caller trusts, and stores a loop on it. Nothing is called or enqueued. */
export async function createLoop(
  actor: Actor,
  file: string,
  options: LoopOptions,
  for_workers: boolean,
): Promise<LoopRow> {
  const settings = loopSettings(options);
  const { main } = await planRuns(actor, { file, team: settings.team, confirm: false, alone: true, for_workers });
  await assertImprovable(actor, main, settings.skill).catch(async (error: unknown) => {
    await discardRuns([main]);
    throw error;
  });
  const { id: run_id, team, benchmark_id, model } = main;
  const [row] = await db()
    .insert(loops)
    .values({ ...settings, team, run_id, benchmark_id, model: model ?? '', for_workers, created_by: actor.name })
    .returning();
  return row as LoopRow;
}

/** Gives a loop that was broken off another budget. That of a model with no price changes in step. */
export async function changeBudget(actor: Actor, id: string, budget: number): Promise<void> {
  const { status, max_cost_usd: old, max_tokens } = await requireLoopRow(actor, id, 'change');
  if (status !== 'failed' && status !== 'interrupted') return;
  const { max_cost_usd } = loopSettings({ max_cost_usd: budget });
  await db()
    .update(loops)
    .set({ max_cost_usd, max_tokens: Math.ceil((max_tokens * max_cost_usd) / old) })
    .where(eq(loops.id, id));
}
