import { z } from 'zod';
import { AGENT_NAMES, BUILTIN } from '@/core/agents/agent-choice';
import { label, spendingCap } from '@/core/input-fields';
import type { JsonObject } from '@/core/json';
import { DEFAULT_BUDGET_USD } from './wording';

export const draftRequestSchema = z.strictObject({
  skill: label.describe('The name of a skill in the library, whose folder is on the server'),
  team: label.optional(),
  model: label
    .optional()
    .describe("The model that the tests run on. By default the settings', else one whose key is set"),
  drafter_model: label.optional().describe('The model that writes them; by default the same'),
  agent: z.enum(AGENT_NAMES).default(BUILTIN),
  trials: z.int().min(1).max(10).default(1).describe('How often each test is tried'),
  budget_usd: spendingCap.default(DEFAULT_BUDGET_USD),
});

export type DraftRequest = z.input<typeof draftRequestSchema>;

const testSchema = z.object({
  id: z.string(),
  kind: z.enum(['task', 'should_load', 'should_not_load']),
  text: z.string(),
  outcome: z.enum(['waiting', 'passes', 'passes_without_skill', 'fails', 'dropped']),
  note: z.string().nullable().describe('Why it is marked or dropped'),
  capture_id: z.string().nullable().describe('Its trial with the skill'),
});

export type DraftTest = z.infer<typeof testSchema>;

/** A test as a draft keeps it between its steps. */
export interface StoredTest extends DraftTest {
  /** Its entry under the benchmark's `prompts`. Null if the model wrote no valid one. */
  entry: JsonObject | null;
  /** The start of the JSON that the model wrote, which it is shown again if the test is dropped. */
  as_written: string;
  /** It is known to fail when the agent does nothing. */
  needs_work: boolean;
}

export const draftSchema = z.object({
  id: z.string(),
  team: z.string(),
  skill: z.string(),
  version: z.int(),
  model: z.string(),
  drafter_model: z.string(),
  agent: z.enum(AGENT_NAMES),
  trials: z.int(),
  simulated: z.boolean(),
  status: z.enum(['queued', 'running', 'complete', 'budget', 'cancelled', 'interrupted', 'error']),
  stage: z.enum(['writing', 'checking', 'with_skill', 'without_skill']).describe('What it is doing, or did last'),
  message: z.string().nullable().describe('Why it stopped early'),
  file: z.string().nullable().describe('The benchmark that it wrote. Null if no test was worth keeping'),
  real_uses: z.int().describe('How many requests, failures and corrections from real sessions the model was shown'),
  tests: z.array(testSchema),
  run_id: z.string().nullable().describe('The run with the skill'),
  baseline_id: z.string().nullable().describe('The run of the tasks without it'),
  budget_usd: z.number(),
  spent_usd: z.number().nullable().describe('Null where the model has no price'),
  tokens: z.int(),
  created_at: z.date(),
});

export type Draft = z.infer<typeof draftSchema>;
