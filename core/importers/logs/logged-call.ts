import type { Usage } from '@/core/capture/capture';
import type { SkillRef, ToolCallRecord } from '@/core/capture/record';
import { nestsTooDeep } from '@/core/importers/split/nesting';
import { asNumber, asText, tryParseJson } from '@/core/json';
import { excerpt } from '@/core/text';

export function count(value: unknown): number {
  return Math.max(0, Math.round(asNumber(value) ?? 0));
}

/** Fills in what a source does not itemise, and makes each whole at least as large as its parts. */
export function wholeUsage(counts: Partial<Usage>): Usage {
  const { cache_read_tokens = 0, cache_write_1h_tokens = 0, reasoning_tokens = 0 } = counts;
  const cache_write_tokens = Math.max(counts.cache_write_tokens ?? 0, cache_write_1h_tokens);
  return {
    input_tokens: Math.max(counts.input_tokens ?? 0, cache_read_tokens + cache_write_tokens),
    cache_read_tokens,
    cache_write_tokens,
    cache_write_1h_tokens,
    output_tokens: Math.max(counts.output_tokens ?? 0, reasoning_tokens),
    reasoning_tokens,
  };
}

export function totalTokens(usage: Usage | undefined): number {
  return usage ? usage.input_tokens + usage.output_tokens : 0;
}

const DETAIL_RANKS = 100_000;

/** Ranks the states of one call: by tokens first, since totals must be right, then by how much else is known. */
export function revisionOf(usage: Usage | undefined, parts: number, toolCalls: ToolCallRecord[]): number {
  const answered = toolCalls.filter((call) => call.result !== undefined).length;
  return totalTokens(usage) * DETAIL_RANKS + Math.min(parts + answered, DETAIL_RANKS - 1);
}

/** The name of the working folder, on any system. */
export function projectOf(folder: unknown): string | undefined {
  return asText(folder)?.split(/[\\/]/).findLast(Boolean);
}

export function skillRefs(names: Iterable<string>): SkillRef[] | undefined {
  const refs = [...new Set(names)].map((name) => ({ name }));
  return refs.length > 0 ? refs : undefined;
}

/** The gap between two log lines, which also holds any wait for the user's permission. */
export function estimatedDuration(from: unknown, to: unknown): Partial<ToolCallRecord> {
  const gap = Date.parse(String(to)) - Date.parse(String(from));
  return gap >= 0 ? { duration_ms: gap, duration_estimated: true } : {};
}

export function failureText(result: string): string {
  return excerpt(result, 300) || 'The tool reported an error.';
}

/** JSON held in a string, which the check on the line's own nesting has not seen. Undefined for anything else. */
export function parseEmbedded(value: unknown): unknown {
  return typeof value === 'string' && !nestsTooDeep(value) ? tryParseJson(value) : undefined;
}
