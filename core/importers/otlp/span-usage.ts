import { sum } from '@/core/arithmetic';
import { billingOfUsage, mergeBilling, readBilling } from '@/core/dialects/billing';
import { type NamedCounts, namedCounts, usageOfCounts } from '@/core/dialects/named-usage';
import { asObject, isObject, type JsonObject } from '@/core/json';
import { parseEmbedded } from '@/core/json-text';
import type { Billing, Usage } from '@/core/records/capture';
import { asCount } from '@/core/records/usage';
import { attribute, type Span, textAttribute } from './span';

type Entry = [name: string, value: unknown];

/** Where the conventions keep their counts, the most trusted first. On any span, these are a model's usage. */
const CONVENTIONS = ['gen_ai.usage.', 'llm.token_count.', 'llm.usage.', 'ai.usage.'];

/** A framework's own: `usage.NAME`, an object named for usage, or a bare `input_tokens`. Only a model's span counts. */
const OWN_NAME = /(?:^|\.)(?:token_?)?usage(?:_details|_metadata)?(?:\.(.+))?$|^([a-z_]*tokens?[a-z_]*)$/i;

function objectIn(value: unknown): JsonObject {
  return asObject(parseEmbedded(value) ?? value);
}

function ownEntries(attributes: JsonObject): Entry[] {
  return Object.entries(attributes).flatMap(([key, value]): Entry[] => {
    const match = OWN_NAME.exec(key);
    const name = match?.[1] ?? match?.[2];
    if (!match) return [];
    return name ? [[name, value]] : Object.entries(objectIn(value));
  });
}

/** What the provider itself said, as Google's ADK and the Vercel AI SDK pass it on. */
function providerEntries(attributes: JsonObject): Entry[] {
  const { google, vertex, openai, bedrock } = objectIn(attributes['ai.response.providerMetadata']);
  const { usage_metadata } = objectIn(attributes['gcp.vertex.agent.llm_response']);
  const reported = [usage_metadata, asObject(google ?? vertex).usageMetadata, openai, asObject(bedrock).usage];
  return reported.filter(isObject).flatMap((counts) => Object.entries(counts));
}

/** Anthropic's own counts, whose input leaves the cache out: flat on Claude Code's spans, and in the AI SDK's metadata. */
function anthropicCounts({ name, attributes }: Span): NamedCounts | null {
  if (name.startsWith('claude_code.') || attributes['span.type'] === 'llm_request') {
    const counts = namedCounts(ownEntries(attributes));
    if (attributes.cache_ttl === '1h') counts.forHour = counts.written;
    return counts.input === undefined ? null : counts;
  }
  const { anthropic } = objectIn(attributes['ai.response.providerMetadata']);
  if (!isObject(anthropic)) return null;
  // A stream's raw usage may be that of its first event, before any output.
  const { output: _, ...counts } = namedCounts(Object.entries(isObject(anthropic.usage) ? anthropic.usage : anthropic));
  return counts.input === undefined && counts.read === undefined ? null : counts;
}

/** In Langfuse's own names, no count holds another, and the total may be left out. */
function langfuseTotal(attributes: JsonObject): Entry[] {
  const counts = objectIn(attributes['langfuse.observation.usage_details']);
  return 'input' in counts ? [['total', sum(Object.values(counts).map((count) => asCount(count) ?? 0))]] : [];
}

function spanCounts({ attributes, kind }: Span): NamedCounts {
  // Pydantic AI repeats the provider's own counts, such as an input without the cache, under `details`.
  const isDetail = (key: string): number => Number(key.includes('.details.'));
  const keys = Object.keys(attributes).sort((a, b) => isDetail(a) - isDetail(b));
  const conventional = CONVENTIONS.flatMap((prefix) =>
    keys.flatMap((key): Entry[] => (key.startsWith(prefix) ? [[key.slice(prefix.length), attributes[key]]] : [])),
  );
  const counts = namedCounts(conventional);
  if (kind !== 'model') return counts;
  const own = [...ownEntries(attributes), ...langfuseTotal(attributes), ...providerEntries(attributes)];
  // The AI SDK gives an embedding call one count.
  return namedCounts([...own, ['input', attributes['ai.usage.tokens']]], counts);
}

/** Undefined where the span has no count of the input under any name that is known. */
export function spanUsage(span: Span): Usage | undefined {
  const anthropic = span.kind === 'model' ? anthropicCounts(span) : null;
  return usageOfCounts({ ...spanCounts(span), ...anthropic }, anthropic !== null) ?? undefined;
}

/** The call wrote something and its input is counted, but its output under no name that is known. */
export function lacksOutputCount(span: Span): boolean {
  const { input, output, total } = spanCounts(span);
  if (input === undefined || output !== undefined || total !== undefined || span.error !== null) return false;
  const kind = textAttribute(span, 'gen_ai.operation.name', 'openinference.span.kind', 'langfuse.observation.type');
  return !/embed/i.test(`${span.name} ${kind}`);
}

const TIER = ['openai.response.service_tier', 'gen_ai.openai.response.service_tier', 'gen_ai.usage.service_tier'];

/** The tier, region and searches that a span states: in attributes, or in the provider's reply that it carries. */
export function spanBilling(span: Span): Billing | undefined {
  const embedded = (name: string): Record<string, unknown> => asObject(parseEmbedded(span.attributes[name]));
  // The Vercel AI SDK keeps what is particular to a provider under that provider's name.
  const ofProviders = Object.values(embedded('ai.response.providerMetadata')).map(asObject);
  return mergeBilling(
    // Claude Code's spans have `speed`.
    billingOfUsage({
      speed: span.attributes.speed === 'fast' ? 'fast' : undefined,
      service_tier: attribute(span, ...TIER),
    }),
    readBilling(embedded('output.value'), null),
    ...ofProviders.flatMap((metadata) => [readBilling(metadata, null), billingOfUsage(metadata)]),
  );
}
