import { z } from 'zod';
import { type Comparison, PROMPT_CHANGES, type TrialComparison, VERDICTS } from '@/core/comparisons/comparison';
import { LOADS } from '@/core/connectors/connector';
import type { Loop, LoopListing } from '@/core/loops/loop';
import type { FixSource } from '@/core/proposals/proposal';
import { PROPOSAL_STATUSES, type Proposal, type ProposalListing, STAGES } from '@/core/proposals/proposal';
import { RECURRENCES, type Recurrence } from '@/core/proposals/recurrence';
import type { CostPart, Estimate } from '@/core/runs/estimate';
import { RUN_STATUSES, type Run, type RunListing, STOP_REASONS } from '@/core/runs/run';
import { count, fields, interval, maybeNumber, maybeText, shape, text, time } from './shapes';

export const runSummary = shape<RunListing>('RunSummary', {
  id: text,
  name: text,
  team: text,
  model: maybeText,
  agent: maybeText.describe('`builtin`, a coding client or a command; null if an imported run names none'),
  agent_version: maybeText.describe("A coding client's, once the run has begun"),
  connector_loads: z.record(text, z.enum(LOADS)).describe('How each of its connectors loads, by name'),
  skills: z.array(fields<Run['skills'][number]>({ name: text, version: maybeNumber })),
  status: z.enum(RUN_STATUSES),
  stop_reason: z.enum(STOP_REASONS).nullable().describe('Why it is not complete'),
  trials: count.describe('Its progress, out of `planned_trials`'),
  planned_trials: maybeNumber,
  passed: z.boolean().nullable().describe('Null while it is queued or running'),
  score: maybeNumber.describe('From 0 to 100'),
  score_interval: interval,
  pass_rate: maybeNumber.describe('From 0 to 1'),
  assertions_passed: count,
  assertions_failed: count,
  total_tokens: maybeNumber,
  tokens_per_assertion_passed: maybeNumber,
  cost_usd: maybeNumber.describe('Of its trials as if every call were live, without the judge'),
  spent_usd: maybeNumber.describe('What it paid, the judge included'),
  replayed_calls: count.describe('Model calls that were given a recorded reply, and not paid for'),
  baseline_id: maybeText.describe('The run that it was compared with when it finished'),
  verdict: maybeText.describe('Against that run'),
  created_at: time,
});

const prompt = fields<Run['prompts'][number]>({ id: text, text, score: maybeNumber, passed: z.boolean().nullable() });

export const run = shape<Run>('Run', { prompts: z.array(prompt).describe('Scores are from 0 to 1') }, runSummary);

export const comparison: z.ZodType<TrialComparison> = shape<Comparison>('Comparison', {
  verdict: z.enum(VERDICTS),
  headline: text.describe('One sentence that states it'),
  evidence: maybeText.describe('The trials or the test that decided it'),
  leans_to: z.enum(VERDICTS).nullable().describe('For `inconclusive`'),
  score_delta: maybeNumber.describe('In points'),
  score_interval: interval,
  score_p: maybeNumber,
  token_delta_pct: maybeNumber,
  cost_delta_pct: maybeNumber.describe('At uncached prices; null where either run is unpriced'),
  efficiency: maybeNumber.describe('Points gained per percent of token growth; null unless tokens grew'),
  prompts: z.array(fields<Comparison['prompts'][number]>({ id: text, text, change: z.enum(PROMPT_CHANGES) })),
});

export const proposalSummary = shape<ProposalListing>('ProposalSummary', {
  id: text,
  team: text,
  skill: text,
  base_version: count,
  status: z.enum(PROPOSAL_STATUSES),
  cancelled: z.boolean().describe('It is `failed` because a person stopped it'),
  stage: z.enum(STAGES).nullable().describe('Null unless it is `preparing`'),
  held_out: z.boolean().describe('It was judged on prompts that the proposer never saw'),
  rationale: text,
  reason: maybeText.describe('Why it was discarded or rejected, or why it failed'),
  flags: z
    .array(fields<Proposal['flags'][number]>({ message: text }))
    .describe('What to read closely, each with a `kind`'),
  run_id: text,
  spent_usd: maybeNumber,
  approved_version: maybeNumber,
  branch: maybeText.describe('The git branch that approval committed to'),
  commit: maybeText,
  created_at: time,
});

export const estimate = shape<Estimate>('Estimate', {
  parts: z.array(fields<CostPart>({ label: text, count, tokens: maybeNumber, usd: maybeNumber })),
  notes: z.array(text),
  cap_usd: maybeNumber.describe('The spending cap that it gets by default'),
});

const sessionCount = z.object({ met: count, sessions: count });

export const proposal = shape<Proposal>(
  'Proposal',
  {
    diff: text.describe("A patch for the skill's folder"),
    files: z.array(text).describe("The files that it changes or adds, within the skill's folder"),
    comparison: comparison.nullable().describe('Null if the edit never ran'),
    source: fields<FixSource>({
      kind: z.enum(['failure', 'correction']),
      id: text,
      title: maybeText,
      recurrence: fields<Recurrence>({ state: z.enum(RECURRENCES), before: sessionCount, after: sessionCount })
        .nullable()
        .describe('Once it is approved: whether that still happens in real traffic'),
    })
      .nullable()
      .describe('What a fix from real sessions is for'),
    conflicts: z
      .array(
        fields<Proposal['conflicts'][number]>({ file: text, line: count, base: text, current: text, proposed: text }),
      )
      .describe('What keeps a stale one from being rebased'),
  },
  proposalSummary,
);

export const loopSummary = shape<LoopListing>('LoopSummary', {
  id: text,
  team: text,
  skill: maybeText,
  status: z.enum(['queued', 'running', 'interrupted', 'failed', 'finished']),
  stop_reason: z.enum(['target', 'budget', 'rounds', 'plateau', 'cancelled']).nullable(),
  message: maybeText.describe('Why it failed, or a note on how it ended'),
  rounds: count,
  spent_usd: maybeNumber,
  proposal_id: maybeText,
  created_at: time,
});

const candidate = fields<Loop['history'][number]>({ round: count, rationale: text, reason: maybeText });

export const loop = shape<Loop>(
  'Loop',
  {
    history: z.array(candidate).describe('The edits that it tried, each with its `status` and `edits`'),
    proposal: proposal.nullable().describe('Null if no edit was kept'),
  },
  loopSummary,
);
