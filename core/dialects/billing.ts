import { asArray, asObject, asText, type JsonObject } from '@/core/json';
import type { Billing } from '@/core/records/capture';
import { MEDIA, MEDIA_KINDS } from '@/core/records/media';
import { asCount } from '@/core/records/usage';
import { field } from './field';

/** The providers' words for the standard tier, and for no region in particular. */
const STANDARD = /^(?:standard|default|normal|auto|on_demand|(?:\w+_)?unspecified)$/;
const ANYWHERE = /^(?:global|not_available)$/;
const OPENAI_REGION = /^https:\/\/([a-z]{2})\.api\.openai\.com\//;
const VERTEX_REGION = /\/projects\/[^/]+\/locations\/(?!global\/)[^/]+\/(?:publishers|endpoints)\//;
const LONGEST_NAME = 40;
/** Far more than any call makes. It keeps a cost inside its column. */
const MOST_SEARCHES = 1_000_000;

function firstName(usual: RegExp, ...values: unknown[]): string | undefined {
  for (const value of values) {
    const name = asText(value)?.trim().toLowerCase();
    if (name && !usual.test(name)) return name.replace(/^on_demand_/, '').slice(0, LONGEST_NAME);
  }
  return undefined;
}

function searches(value: unknown): number | undefined {
  return Math.min(asCount(value) ?? 0, MOST_SEARCHES) || undefined;
}

/** For each part, the first that states it. Undefined where all is standard. */
export function mergeBilling(...parts: (Billing | undefined)[]): Billing | undefined {
  let merged: Billing | undefined;
  for (const part of parts) {
    for (const key in part) {
      const value = part[key as keyof Billing];
      if (value !== undefined) merged = { [key]: value, ...merged };
    }
  }
  return merged;
}

/** OpenAI gives an object with a count for each medium, and Gemini a list. */
function byModality(openAi: unknown, gemini: unknown): Record<string, number | null> {
  const { audio_tokens, image_tokens, video_tokens } = asObject(openAi);
  const counts: Record<string, number | null> = {
    audio: asCount(audio_tokens),
    image: asCount(image_tokens),
    video: asCount(video_tokens),
  };
  for (const entry of asArray(gemini).map(asObject))
    counts[asText(entry.modality)?.toLowerCase() ?? ''] = asCount(field(entry, 'tokenCount'));
  return counts;
}

/** Each token counts under one kind, so the kinds of input leave out what was read from the cache. */
function mediaTokens(usage: JsonObject): Billing {
  const prompt = asObject(usage.prompt_tokens_details ?? usage.input_tokens_details);
  const stated = {
    input: byModality(prompt, field(usage, 'promptTokensDetails') ?? field(usage, 'promptTokenDetails')),
    cache_read: byModality(prompt.cached_tokens_details, field(usage, 'cacheTokensDetails')),
    output: byModality(
      usage.completion_tokens_details ?? usage.output_tokens_details,
      field(usage, 'candidatesTokensDetails'),
    ),
  };
  const found: Billing = {};
  for (const kind of MEDIA_KINDS) {
    const { part_of, modality } = MEDIA[kind];
    const cached = (part_of === 'input' && stated.cache_read[modality]) || 0;
    const count = asCount(usage[kind]) ?? (stated[part_of][modality] ?? 0) - cached;
    if (count > 0) found[kind] = count;
  }
  return found;
}

/** What a usage object states, be it a provider's or a record's own. */
export function billingOfUsage(usage: JsonObject): Billing | undefined {
  const tools = asObject(usage.server_tool_use);
  const writes = asObject(
    asObject(usage.input_tokens_details ?? usage.prompt_tokens_details).cache_write_tokens_details,
  );
  return mergeBilling(
    {
      service_tier: firstName(STANDARD, usage.speed, field(usage, 'serviceTier'), field(usage, 'trafficType')),
      region: firstName(ANYWHERE, usage.region, usage.inference_geo),
      web_searches: searches(usage.web_searches ?? tools.web_search_requests),
      file_searches: searches(usage.file_searches),
      cache_write_12h_tokens: asCount(usage.cache_write_12h_tokens ?? writes.ttl_12h_tokens) || undefined,
    },
    mediaTokens(usage),
  );
}

/** The Responses API bills a search, and not the opening or reading of a page. */
function openAiSearches(body: JsonObject): Billing {
  const done = asArray(body.output)
    .map(asObject)
    .filter(({ status }) => status !== 'failed');
  const web = done.filter(
    ({ type, action }) => type === 'web_search_call' && (asObject(action).type ?? 'search') === 'search',
  );
  return {
    web_searches: searches(asObject(asObject(body.tool_usage).web_search).num_requests ?? web.length),
    file_searches: searches(done.filter(({ type }) => type === 'file_search_call').length),
  };
}

/** Gemini bills each query from version 3 on, and each grounded prompt before it. */
function geminiSearches(body: JsonObject): Billing {
  const queries = asArray(body.candidates).flatMap((candidate) =>
    asArray(field(field(asObject(candidate), 'groundingMetadata'), 'webSearchQueries')),
  );
  const count = new Set(queries.filter(Boolean)).size;
  const byPrompt = /gemini-[12]\b/.test(asText(field(body, 'modelVersion')) ?? '');
  return { web_searches: searches(byPrompt ? Math.min(count, 1) : count) };
}

/** All of Vertex's locations but `global` have one price. */
function regionOf(url: string): string | undefined {
  return VERTEX_REGION.test(url) ? 'regional' : OPENAI_REGION.exec(url)?.[1];
}

/** What a reply in any dialect states about how it is billed. */
export function readBilling(body: JsonObject, url: string | null): Billing | undefined {
  const metadata = field(body, 'usageMetadata');
  const bedrock = [asObject(body.serviceTier).type, asObject(body.performanceConfig).latency];
  return mergeBilling(
    billingOfUsage(asObject(body.usage ?? metadata)),
    { service_tier: firstName(STANDARD, body.service_tier, ...bedrock), region: regionOf(url ?? '') },
    // Items that an agent's log has gathered come with no usage, and do not tell which searches were billed.
    body.usage && body.output ? openAiSearches(body) : undefined,
    metadata ? geminiSearches(body) : undefined,
  );
}
