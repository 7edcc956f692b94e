import { z } from 'zod';
import { agentChoiceSchema } from '@/core/agents/agent-choice';
import { type Connector, connectorName, connectorSchema, LOADS } from '@/core/connectors/connector';
import { formatCount } from '@/core/format/number';
import { label } from '@/core/input-fields';
import { LIMITS } from '@/core/limits';
import { EXAMPLE_MODEL } from '@/core/models/default-model';
import { REASONING_EFFORTS } from '@/core/models/model-call';
import { parseHostRule } from '@/core/tools/allowed-hosts';
import { type Mock, mockSchema } from '@/core/tools/mock';
import { assertionSchema } from './assertions/assertion';
import { filesSchema, type PinnedFiles } from './input-files';
import { completePrompts, promptSchema } from './prompt-schema';
import { skillEntrySchema } from './skill-entry';
import { hasShell } from './trial-folder';

export interface ConnectorEntry {
  name: string;
  /** Null for one that the workspace defines. */
  connector: Connector | null;
}

const definitions = z.record(connectorName, connectorSchema.nullable());

/** A list of the workspace's connectors, or a map like the workspace's own. A list may hold such maps too. */
const connectorEntriesSchema = z
  .union([z.array(z.union([connectorName, definitions])), definitions])
  .transform((entries): ConnectorEntry[] =>
    [entries].flat().flatMap((entry) => {
      if (typeof entry === 'string') return { name: entry, connector: null };
      return Object.entries(entry).map(([name, connector]) => ({ name, connector }));
    }),
  )
  .superRefine((entries, context) => {
    const repeated = entries.find(({ name }, index) => entries.findIndex((other) => other.name === name) < index);
    if (repeated) context.addIssue({ code: 'custom', message: `"${repeated.name}" is listed twice; remove one` });
  });

export const BASELINES = ['no_skills', 'no_connectors', ...LOADS] as const;

/** The default limit on a tool call. In a shell, a build, a test suite or an office program takes minutes. */
export const TOOL_SECONDS = { usual: 60, shell: 600 } as const;

const seconds = z.number().positive().max(86_400);

const hostEntry = z
  .string()
  .refine(
    (entry) => parseHostRule(entry) !== null,
    'give a host such as api.example.com or *.example.com, with no path',
  );

// Worded only when needed, since formatting a number loads locale data.
const promptLimit = {
  error: (): string => `a benchmark holds at most ${formatCount(LIMITS.benchmarkPrompts)} prompts; split the file`,
};

export const benchmarkFileSchema = z.strictObject({
  name: label.optional().describe('What the dashboard calls this benchmark; by default, after the file'),
  description: z.string().optional(),
  project: label.optional().describe("Labels the run's captures"),
  model: label.optional().describe('provider/name, or a bare name whose provider is evident'),
  models: z.array(label).min(1).optional().describe('Several models, each of which runs every prompt'),
  agent: agentChoiceSchema.optional().describe('Who works on the prompts; by default, the built-in agent'),
  agents: z.array(agentChoiceSchema).min(1).optional().describe('Several agents, each on the models that it can use'),
  judge_model: label.optional().describe('Grades the rubrics; by default, the first model'),
  proposer_model: label.optional().describe('Writes skill fixes; by default, the first model'),
  system_prompt: z.string().default(''),
  temperature: z.number().min(0).max(2).optional(),
  max_output_tokens: z.int().min(1).optional(),
  reasoning_effort: z
    .enum(REASONING_EFFORTS)
    .optional()
    .describe("How much the model thinks; by default, the provider's"),
  skills: z.array(skillEntrySchema).default([]),
  connectors: connectorEntriesSchema.default([]).describe("MCP servers: the workspace's by name, or defined here"),
  connector_load: z.enum(LOADS).optional().describe('How every connector loads, whatever its own `load` says'),
  files: filesSchema.optional().describe("A folder's content, or a list of paths, copied into each trial's folder"),
  setup: z.string().trim().min(1).optional().describe("A shell command that runs in each trial's folder first"),
  shell: z.boolean().optional().describe('Gives the built-in agent a shell and file tools; implied by files and setup'),
  mocks: z.array(mockSchema).default([]).describe('Canned results; the first that matches a call answers it'),
  allow_hosts: z
    .array(hostEntry)
    .default([])
    .describe("Where http_request and commands may go, besides the skills' own origins"),
  allow_writes: z
    .union([z.boolean(), z.array(label)])
    .default([])
    .describe('Tools that an unreviewed candidate skill may call to change things; true for all'),
  baselines: z.array(z.enum(BASELINES)).default([]),
  trials: z.int().min(1).max(1000).default(1).describe('How often each prompt runs'),
  concurrency: z.int().min(1).max(1000).default(4).describe('Trials at a time'),
  max_iterations: z.int().min(1).default(30).describe('Model calls in one trial'),
  max_cost_usd: z.number().positive().optional().describe('The run stops once it has spent this much'),
  max_retries: z.int().min(0).max(20).default(3).describe('Further attempts at a model call that the provider failed'),
  timeout_seconds: seconds.default(300).describe('For one model call'),
  tool_timeout_seconds: seconds.optional().describe('For one tool call; 60 by default, and 600 where there is a shell'),
  trial_timeout_seconds: seconds.optional().describe("For an agent's work on one trial; 900 where it has a folder"),
  max_disk_mb: z.int().min(1).max(65_536).optional().describe('What one trial may write; 1024 by default'),
  max_memory_mb: z
    .int()
    .min(1)
    .max(1_048_576)
    .optional()
    .describe("What one trial's processes may use; 4096 by default"),
  max_result_chars: z.int().min(100).max(1_000_000).default(50_000).describe('A longer tool result is cut'),
  pass_score: z
    .number()
    .min(0)
    .max(100)
    .optional()
    .describe('The score, 0 to 100, that a run must reach; by default 80 if no prompt has an assertion, else 0'),
  min_pass_rate: z
    .number()
    .min(0)
    .max(1, 'this is a share from 0 to 1, so 90% is written 0.9')
    .default(1)
    .describe('The share of prompts, 0 to 1, that must pass'),
  jeopardy: z.boolean().default(false).describe('Checks routing before the run'),
  schedule: z.string().optional().describe('When a worker runs this benchmark: five cron fields, in UTC'),
  common_asserts: z.array(assertionSchema).default([]).describe("Checked on every prompt, before the prompt's own"),
  prompts: z.array(promptSchema).min(1, 'add at least one prompt').max(LIMITS.benchmarkPrompts, promptLimit),
});

/** A mock for a connector that is not listed would never be used. */
function checkMockedConnectors(
  { connectors, mocks, prompts }: z.infer<typeof benchmarkFileSchema>,
  context: z.RefinementCtx,
): void {
  const check = (list: Mock[], ...path: PropertyKey[]): void => {
    for (const [index, { connector }] of list.entries()) {
      if (connector === undefined || connectors.some(({ name }) => name === connector)) continue;
      const message = `"${connector}" is not under "connectors"; list it there, or remove this key`;
      context.addIssue({ code: 'custom', path: [...path, 'mocks', index, 'connector'], message });
    }
  };
  check(mocks);
  for (const [index, prompt] of prompts.entries()) check(prompt.mocks, 'prompts', index);
}

export const benchmarkSchema = benchmarkFileSchema.transform((file, context) => {
  const models = [...new Set([...(file.model === undefined ? [] : [file.model]), ...(file.models ?? [])])];
  const [model] = models;
  if (model === undefined) {
    context.addIssue({ code: 'custom', message: `"model" is missing; add a line such as "model: ${EXAMPLE_MODEL}"` });
    return z.NEVER;
  }
  checkMockedConnectors(file, context);
  const prompts = completePrompts(file.prompts, file.common_asserts, context);
  const pass_score = file.pass_score ?? defaultPassScore(prompts.some(({ asserts }) => asserts.length > 0));
  const tool_timeout_seconds =
    file.tool_timeout_seconds ??
    (prompts.some((prompt) => hasShell(file, prompt)) ? TOOL_SECONDS.shell : TOOL_SECONDS.usual);
  return { ...file, model, models, prompts, pass_score, tool_timeout_seconds };
});

/**
 * Plain data with every default filled in. `models` holds every model, and `model` is the first of them.
 * Each prompt's `asserts` begin with the common ones.
 */
export type Benchmark = z.infer<typeof benchmarkSchema> & {
  /** Set once a run has stored the files that it names. */
  pinned_files?: PinnedFiles;
  /** Set by `check`: the repository's other skills, which the built-in agent lists in a `routing_only` trial. */
  sibling_skills?: Array<{ name: string; description: string }>;
};

/** Where there are assertions, they decide whether a run passes. */
export function defaultPassScore(hasAssertions: boolean): number {
  return hasAssertions ? 0 : 80;
}
