import { z } from 'zod';
import { readMessagesUsage } from '@/core/dialects/anthropic-messages';
import { billingOfUsage } from '@/core/dialects/billing';
import { readGeminiUsage } from '@/core/dialects/gemini';
import { namedCounts, usageOfCounts } from '@/core/dialects/named-usage';
import { readOpenAiUsage } from '@/core/dialects/openai-usage';
import { asObject, isObject } from '@/core/json';
import { DIALECT_NAMES } from '@/core/records/capture';
import { fileChangesSchema } from '@/core/records/file-changes';
import { byMediaKind } from '@/core/records/media';
import { type CaptureRecord, ORIGINS } from '@/core/records/record';
import { maskSecrets } from '@/core/secrets/mask';
import { excerpt } from '@/core/text';
import { parseTimestamp } from './parse-timestamp';

const DECIMAL = /^\s*\d+(\.\d+)?\s*$/;

/** An object that keeps the keys it does not know, and takes null or "" under those it knows as left out. */
function fields<Shape extends z.ZodRawShape>(
  shape: Shape,
  keptAsGiven: string[] = [],
): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const known = new Set(Object.keys(shape).filter((key) => !keptAsGiven.includes(key)));
  const withoutBlanks = (value: unknown): unknown => {
    if (!isObject(value)) return value;
    const blank: string[] = [];
    for (const key in value) if ((value[key] === null || value[key] === '') && known.has(key)) blank.push(key);
    return blank.length === 0
      ? value
      : Object.fromEntries(Object.entries(value).filter(([key]) => !blank.includes(key)));
  };
  const object = z.looseObject(shape, { error: 'must be an object' });
  return z.preprocess(withoutBlanks, object) as z.ZodType<z.output<z.ZodObject<Shape>>>;
}

function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.array(item, { error: 'must be a list' });
}

function amount(max: number, kind: 'whole number' | 'number' = 'number'): z.ZodType<number> {
  const error = `must be a ${kind} from 0 to ${max.toLocaleString('en-US')}`;
  const number = z.number({ error }).min(0, { error }).max(max, { error });
  return z.preprocess(
    (value) => (typeof value === 'string' && DECIMAL.test(value) ? Number(value) : value),
    kind === 'number' ? number : number.int({ error }),
  );
}

const text = z.string({ error: 'must be text' });

const flag = z.boolean({ error: 'must be true or false' });

const name = z.preprocess(
  (value) => (typeof value === 'number' ? String(value) : value),
  z.string({ error: 'must be text or a number' }),
);

const timestamp = z.unknown().transform((value, context) => {
  const parsed = parseTimestamp(value);
  if (parsed) return parsed;
  context.addIssue({ code: 'custom', message: 'must be ISO 8601, such as 2026-01-31T09:30:00Z, or Unix time' });
  return z.NEVER;
});

const tokens = amount(1e10, 'whole number').optional();
const searches = amount(1e6, 'whole number').optional();
const milliseconds = amount(1e12);

/** A provider's own usage object is read as its dialect counts, since its extra keys would otherwise be ignored. */
function withOurNames(usage: unknown): unknown {
  if (!isObject(usage) || 'cache_read_tokens' in usage) return usage;
  const has = (...keys: string[]): boolean => keys.some((key) => key in usage);
  if (has('prompt_tokens', 'completion_tokens', 'input_tokens_details')) return readOpenAiUsage(usage) ?? usage;
  if (has('cache_read_input_tokens', 'cache_creation_input_tokens')) return readMessagesUsage(usage) ?? usage;
  if (has('input_tokens', 'output_tokens')) return usage;
  return readGeminiUsage({ usageMetadata: usage }) ?? usageOfCounts(namedCounts(Object.entries(usage))) ?? usage;
}

function readUsage(usage: unknown): unknown {
  const counts = withOurNames(usage);
  return counts === usage ? usage : { ...asObject(counts), ...billingOfUsage(asObject(usage)) };
}

export const usageSchema = z.preprocess(
  readUsage,
  fields({
    input_tokens: tokens,
    cache_read_tokens: tokens,
    cache_write_tokens: tokens,
    cache_write_1h_tokens: tokens,
    output_tokens: tokens,
    reasoning_tokens: tokens,
    service_tier: text.optional(),
    region: text.optional(),
    web_searches: searches,
    file_searches: searches,
    cache_write_12h_tokens: tokens,
    ...byMediaKind(() => tokens),
  })
    .refine(
      (usage) => (usage.cache_read_tokens ?? 0) + (usage.cache_write_tokens ?? 0) <= (usage.input_tokens ?? Infinity),
      'must count cache reads and writes within input_tokens',
    )
    .refine(
      (usage) => (usage.reasoning_tokens ?? 0) <= (usage.output_tokens ?? Infinity),
      'must count reasoning_tokens within output_tokens',
    ),
);

const body = z.custom<unknown>(
  (value) => typeof value === 'object' || typeof value === 'string',
  'must be an object, or the text of the body',
);

const exchangeShape = {
  request: body.optional(),
  response: body.optional(),
  dialect: z.enum(DIALECT_NAMES, `must be one of ${DIALECT_NAMES.join(', ')}`).optional(),
  provider: name.optional(),
  model: name.optional(),
  usage: usageSchema.optional(),
  usage_estimated: flag.optional(),
  cost_usd: amount(1e6).optional(),
  timestamp: timestamp.optional(),
  duration_ms: milliseconds.optional(),
  ttft_ms: milliseconds.optional(),
};

const callSchema = fields(exchangeShape, ['response']).refine(
  (call) => call.request !== undefined && call.response !== undefined,
  'must have "request" and "response"',
);

const toolCallSchema = fields(
  {
    id: name.optional(),
    name,
    error: z.union([text, flag, z.looseObject({}).transform((error) => JSON.stringify(error))]).nullish(),
    duration_ms: milliseconds.nullish(),
    duration_estimated: flag.optional(),
    own: flag.optional(),
    client_name: name.optional(),
    from_code: flag.optional(),
  },
  ['name', 'error', 'duration_ms'],
);

const recordSchema = fields(
  {
    ...exchangeShape,
    id: name.optional(),
    revision: amount(Number.MAX_SAFE_INTEGER).optional(),
    call_key: name.optional(),
    origin: z.enum(ORIGINS, `must be one of ${ORIGINS.join(', ')}`).optional(),
    response_id: name.optional(),
    messages: listOf(z.custom<unknown>(isObject, 'must be an object with "role" and "content"')).optional(),
    calls: listOf(callSchema).optional(),
    team: name.optional(),
    user: name.optional(),
    project: name.optional(),
    session: name.optional(),
    tool_calls: listOf(toolCallSchema).optional(),
    assertions: listOf(fields({ type: text, passed: flag.nullable() }, ['passed'])).optional(),
    run: name.optional(),
    prompt: name.optional(),
    trial: amount(1e9, 'whole number').optional(),
    skills: listOf(fields({ name, version: z.union([z.number(), text]).optional() })).optional(),
    reply_text: text
      .nullish()
      .transform((said) => said ?? undefined)
      .optional(),
    earlier_replies: z.array(z.object({ text, after_calls: amount(1e9, 'whole number') })).optional(),
    file_changes: fileChangesSchema.optional(),
    replayed_cost_usd: amount(1e6).optional(),
    errored: text.optional(),
    error: text.optional(),
    partial: flag.optional(),
    cut: flag.optional(),
    inferred: listOf(text).optional(),
  },
  ['response', 'reply_text'],
);

function describeIssue(line: unknown, { path, message }: z.core.$ZodIssue): string {
  const given = path.reduce((value, key) => (value as Record<PropertyKey, unknown> | undefined)?.[key], line);
  const found = given === undefined ? 'it is missing' : `found ${excerpt(maskSecrets(JSON.stringify(given)), 80)}`;
  return `${path.length > 0 ? `"${z.core.toDotPath(path)}"` : 'A capture'} ${message}; ${found}.`;
}

function missingBodies(record: CaptureRecord): string | null {
  const hasRequest = record.request !== undefined;
  const hasResponse = record.response !== undefined && record.response !== null;
  if ((hasRequest && hasResponse) || record.messages?.length || record.calls) return null;
  if (hasRequest) return 'It has "request" but no "response".';
  if (hasResponse) return 'It has "response" but no "request".';
  return 'Not a capture: it needs "request" and "response", or "messages".';
}

/** Compiling the schema makes a check four times as quick, and takes as long as this many checks. */
const WORTH_COMPILING = 300;
let schema = recordSchema;
let checks = 0;

/** The record, or the reason why the value is none. Checking a checked record changes nothing. */
export function checkRecord(value: unknown): { record: CaptureRecord } | { reason: string } {
  if (++checks === WORTH_COMPILING) schema = z.compile(recordSchema);
  const parsed = schema.safeParse(value);
  if (!parsed.success) {
    const problems = parsed.error.issues.slice(0, 3).map((issue) => describeIssue(value, issue));
    return { reason: problems.join(' ') };
  }
  const reason = missingBodies(parsed.data);
  return reason ? { reason } : { record: parsed.data };
}
