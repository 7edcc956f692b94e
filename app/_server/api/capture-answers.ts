import { z } from 'zod';
import {
  type CaptureDetail,
  type CaptureSummary,
  CONTEXT_KINDS,
  type TokenCounts,
  type TrialWork,
} from '@/core/captures/views';
import { FAULT_CATEGORIES, ROUTINE_CATEGORIES } from '@/core/clients/failure-patterns';
import type { Finding } from '@/core/context/findings/finding';
import type { FailureGroup } from '@/core/failures/cause';
import type { SignalGroup } from '@/core/failures/signal-groups';
import { TRENDS } from '@/core/failures/trend';
import type { ChangedFileView } from '@/core/records/file-changes';
import { byMediaKind } from '@/core/records/media';
import { ORIGINS } from '@/core/records/record';
import { count, fields, maybeNumber, maybeText, shape, text, time } from './shapes';

const failureKind = z.enum(['provider', 'tool', 'assertion']);

export const tokenCounts = shape<TokenCounts>('TokenCounts', {
  input_tokens: maybeNumber.describe('The whole prompt, cache reads and writes included'),
  cache_read_tokens: maybeNumber,
  cache_write_tokens: maybeNumber,
  output_tokens: maybeNumber.describe('Reasoning included'),
  reasoning_tokens: maybeNumber,
});

export const captureSummary = shape<CaptureSummary>(
  'CaptureSummary',
  {
    id: text,
    source_id: maybeText.describe('The id that its source gave it'),
    timestamp: time,
    origin: z.enum(ORIGINS),
    team: text,
    project: maybeText,
    user: maybeText,
    session: text,
    run_id: maybeText,
    model: maybeText.describe('The one that the response names'),
    status: count.describe("The provider's HTTP status"),
    duration_ms: maybeNumber,
    usage_estimated: z
      .boolean()
      .describe('The reply reported no usage, or its log gives too little output for its text'),
    cost_usd: maybeNumber.describe('Null if unpriced'),
    tool_score: count.describe('From 0 to 1'),
    score: count.describe('From 0 to 1'),
    failing: z
      .boolean()
      .describe('The provider, a tool call or an assertion failed. A trial that passes its assertions is not failing'),
    routine: z
      .boolean()
      .describe('Its failure is ordinary work, such as a red test or a small mistake that the next call fixed'),
    failure: z.object({ kind: failureKind, message: text }).nullable().describe('The failure most worth reading'),
    preview: maybeText.describe('The start of the newest prompt'),
  },
  tokenCounts,
);

const toolCall = shape<CaptureDetail['tool_calls'][number]>('ToolCall', {
  name: text,
  arguments: z.unknown(),
  result: maybeText.describe('Null until it is known'),
  error: maybeText.describe('Null unless it failed'),
  duration_ms: maybeNumber,
  own: z.boolean().optional().describe("One of a trial's agent's own tools, whose failure does not fail the trial"),
  client_name: text.optional().describe("The client's name for the tool, where `name` is the built-in agent's"),
  from_code: z.boolean().optional().describe('Made by the last `run_code` call before it; the model did not see it'),
});

const changedFile = shape<ChangedFileView>('ChangedFile', {
  path: text.describe("Relative to the trial's folder"),
  change: z.enum(['added', 'changed', 'deleted']),
  size: count.describe('In bytes'),
  executable: z.boolean().optional(),
  link: text.optional().describe('Where a symbolic link leads'),
  before: text.optional().describe('Its earlier text, if that was kept'),
  after: text.optional().describe('Its new text, if that was kept'),
  sha256: maybeText.describe('Of its new content; null if there is none to download'),
});

const fileChanges = z
  .object({ files: z.array(changedFile), omitted: count })
  .nullable()
  .describe('What a trial did to its folder. `omitted` counts the changed files that are not listed');

export const trialWork = shape<TrialWork>('TrialWork', {
  commands: z.array(toolCall),
  code_calls: z.array(toolCall).describe('Each call of `run_code`, then its own, with the start of their results'),
  file_changes: fileChanges,
});

export const annotation = z.object({ note: text, author: text, created_at: time });

export const capture = shape<CaptureDetail>(
  'Capture',
  {
    text: text.describe('The reply'),
    error: maybeText.describe("The provider's error in full"),
    agent: maybeText.describe("Its run's"),
    agent_version: maybeText,
    billing: z
      .object({
        service_tier: text,
        region: text,
        web_searches: count,
        file_searches: count,
        cache_write_12h_tokens: count,
        ...byMediaKind(() => count),
      })
      .partial()
      .describe(
        'Its tier, region, searches, 12-hour cache writes and media tokens, each left out where it is standard or none',
      ),
    unpriced_reasons: z.array(text).describe('Which prices it lacks'),
    tool_calls: z.array(toolCall),
    file_changes: fileChanges,
    assertions: z.array(z.object({ type: text, passed: z.boolean().nullable() })).describe('With their own settings'),
    context: z
      .array(z.object({ kind: z.enum(CONTEXT_KINDS), name: text, tokens: count }))
      .describe('Sums to `input_tokens`'),
    annotations: z.array(annotation),
    cause: maybeText.describe('The id of its failure group'),
    content_expired: z.boolean().describe("Its content was dropped under the team's retention period"),
    record: fields<NonNullable<CaptureDetail['record']>>({})
      .nullable()
      .describe('Its line of capture JSONL, secrets masked'),
  },
  captureSummary,
);

const trend = z.enum(TRENDS).nullable().describe("Against the team's own traffic; null with too few sessions");

export const signalGroup = shape<SignalGroup>('SignalGroup', {
  id: text.describe("A correction's id can be used to ask for a fix"),
  team: text,
  tool: maybeText.describe('The tool that was declined'),
  subject: maybeText.describe('The command that was declined, the reason that was given, or the topic of a correction'),
  skill: maybeText.describe('The skill that a correction blames'),
  times: count,
  sessions: count,
  people: count,
  trend,
  first_seen: time,
  last_seen: time,
  examples: z.array(z.object({ session: text, capture_id: text, words: maybeText.describe("The person's own") })),
});

export const failureGroup = shape<FailureGroup>('FailureGroup', {
  id: text.describe('The `cause` filter of the captures takes it'),
  team: text,
  kind: failureKind,
  tool: maybeText,
  error: maybeText.describe('With ids, numbers, paths and quoted values taken out'),
  assertion: maybeText,
  skill: maybeText,
  category: z
    .enum([...FAULT_CATEGORIES, ...ROUTINE_CATEGORIES])
    .nullable()
    .describe("The kind of a tool call's failure"),
  routine: z.boolean().describe('Ordinary work, such as a red test or a small mistake that the next call fixed'),
  example: maybeText.describe('The most informative line of the error, from one capture'),
  trend,
  sessions: count,
  people: count,
  captures: count,
  wasted_usd: maybeNumber.describe('What those captures cost'),
  first_seen: time,
  last_seen: time,
});

export const finding = shape<Finding>('Finding', {
  id: text.describe('The same from one audit to the next'),
  kind: z.enum([
    'unused_tools',
    'bloat',
    'repeated',
    'oversized_result',
    'hidden_tools',
    'cache_expiry',
    'long_context',
  ]),
  team: text,
  project: maybeText.describe('Null unless all its calls share one'),
  projects: z.array(text).describe('Every project that has it'),
  name: text.describe("The server, the tool, or the text's opening words"),
  tokens: count.describe('On an average call that carries it'),
  calls: count,
  cost_usd: maybeNumber.describe(
    'The saving a month, by the last 30 days: 0 if it has stopped, null if none of its calls has a price',
  ),
  spent_usd: maybeNumber.describe('Within the range'),
  unpriced_calls: count.describe('Left out of both costs'),
  since: text.describe('The day of `first_seen`, in `tz`'),
  first_seen: time,
  last_seen: time,
  summary: text.describe('What was seen'),
  next_step: text.describe('What to do'),
  parts: z
    .array(z.object({ name: text, tokens: count }))
    .describe('The unused tools, or the heaviest fields of a JSON result'),
  evidence: z.array(text).describe('The ids of up to five captures'),
  sessions: z.array(z.object({ session: text, spent_usd: z.number() })).describe('Up to three in which it cost most'),
});
