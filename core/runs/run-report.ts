import { z } from 'zod';
import { idWithoutWords } from '@/core/benchmarks/prompt-schema';
import { connectorName, LOADS } from '@/core/connectors/connector';
import { LIMITS } from '@/core/limits';
import { RUN_PURPOSES, STOP_REASONS } from './run';
import { SIDES } from './sides';

const label = z.string().min(1).max(1000);

const relativePath = z
  .string()
  .max(4096)
  .refine(
    (path) => path.split(/[/\\]/).every((part) => /^[^.\0][^\0]*$/.test(part)),
    'expected a path inside the skill, with no dotfile',
  );

const skillSchema = z.strictObject({
  name: z.string().min(1).max(200),
  files: z
    .array(z.strictObject({ path: relativePath, content: z.base64(), executable: z.boolean().optional() }))
    .max(LIMITS.skillFolderFiles)
    .refine((files) => new Set(files.map(({ path }) => path)).size === files.length, 'a file is listed twice'),
});

/**
 * What `run --server` tells a team's server of a run, beside its captures. It has no place for a benchmark's text,
 * connectors' commands, variables or hosts, so nothing that arrives this way can be executed. Ids are the sender's own.
 */
export const runReportSchema = z.strictObject({
  source_id: z.guid(),
  source_group_id: z.guid(),
  /** A run of the same group. Left out, the server compares with its own pinned baseline or previous run. */
  source_baseline_id: z.guid().optional(),
  name: label,
  team: label.optional(),
  project: label.optional(),
  /** The benchmark's path in the sender's workspace, which names its history and is never opened. */
  path: z.string().min(1).max(4096),
  purpose: z.enum(RUN_PURPOSES),
  variant: label.optional(),
  /** For a confirmation run: whose fresh trials these are, in the comparison of its group. */
  confirms: z.enum(SIDES).optional(),
  model: label,
  /** Left out for the built-in agent. */
  agent: label.optional(),
  agent_version: label.optional(),
  /** Names only. Left out for a run without connectors. */
  connector_loads: z.record(connectorName, z.enum(LOADS)).optional(),
  skills: z.array(skillSchema).max(1000),
  plan: z.array(z.strictObject({ id: label, text: z.string() })).max(LIMITS.benchmarkPrompts),
  planned_trials: z
    .int()
    .min(1)
    .max(2 ** 31 - 1),
  pass_score: z.number().min(0).max(100),
  min_pass_rate: z.number().min(0).max(1),
  status: z.enum(['complete', 'incomplete', 'cancelled']),
  stop_reason: z.enum(STOP_REASONS).optional(),
  stop_message: z.string().max(10_000).optional(),
  spent_usd: z.number().min(0).optional(),
});

export type RunReport = z.input<typeof runReportSchema>;

/** For a team that keeps usage only. The message of an error may quote a trial. */
export function reportWithoutText<Report extends Omit<RunReport, 'skills'>>(report: Report): Report {
  const plan = report.plan.map(({ id }) => ({ id: idWithoutWords(id), text: '' }));
  return { ...report, plan, stop_message: report.stop_reason === 'error' ? undefined : report.stop_message };
}

/** How the server knows the run and its skills. The run's captures are to carry these. */
export const runReceiptSchema = z.object({
  id: z.guid(),
  name: z.string(),
  team: z.string(),
  skills: z.array(z.object({ name: z.string(), version: z.number() })),
});

export type RunReceipt = z.infer<typeof runReceiptSchema>;
