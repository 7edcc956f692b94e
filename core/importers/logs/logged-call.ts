import { createHash } from 'node:crypto';
import type { Usage } from '@/core/records/capture';
import type { LogNotes } from '@/core/records/events';
import type { SkillRef, ToolCallRecord } from '@/core/records/record';
import { skillsOfCall } from '@/core/skills/loads';

export function totalTokens(usage: Usage | undefined): number {
  return usage ? usage.input_tokens + usage.output_tokens : 0;
}

/** For a call that its log gives no id of its own: `marks` are what every copy of its lines keeps. */
export function shortHash(marks: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(marks)).digest('hex').slice(0, 24);
}

const DETAIL_RANKS = 100_000;

/** Ranks the states of one call: by tokens first, since totals must be right, then by how much else is known. */
export function revisionOf(usage: Usage | undefined, parts: number, toolCalls: ToolCallRecord[]): number {
  const answered = toolCalls.filter((call) => call.result !== undefined).length;
  return totalTokens(usage) * DETAIL_RANKS + Math.min(parts + answered, DETAIL_RANKS - 1);
}

/** The notes that say something, and how many they are, which adds to the call's revision. */
export function logNotes(notes: LogNotes): { log_notes: LogNotes | undefined; count: number } {
  const given = Object.entries(notes).filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value));
  const count = given.reduce((total, [, value]) => total + (Array.isArray(value) ? value.length : 1), 0);
  return { log_notes: count > 0 ? Object.fromEntries(given) : undefined, count };
}

/** The skills that these calls load. */
export function skillRefs(toolCalls: ToolCallRecord[]): SkillRef[] | undefined {
  const refs = [...new Set(toolCalls.flatMap(skillsOfCall))].map((name) => ({ name }));
  return refs.length > 0 ? refs : undefined;
}

/** The gap between two log lines, which also holds any wait for the user's permission. */
export function estimatedDuration(from: unknown, to: unknown): Partial<ToolCallRecord> {
  const gap = Date.parse(String(to)) - Date.parse(String(from));
  return gap >= 0 ? { duration_ms: gap, duration_estimated: true } : {};
}
