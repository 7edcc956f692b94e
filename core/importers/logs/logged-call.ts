import { createHash } from 'node:crypto';
import { isTyped } from '@/core/captures/user-prompts';
import type { JsonObject } from '@/core/json';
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

/**
 * The notes of a log's last call, with what has followed it: the `pending` notes and the user messages that no call has
 * taken. Null if that is nothing new.
 */
export function closingNotes(own: LogNotes, pending: LogNotes, later_texts: string[]): LogNotes | null {
  const { title = own.title, client_texts = [], stops: later_stops = [] } = pending;
  const told = (own.later_texts?.length ?? 0) + (own.later_stops?.length ?? 0);
  if (later_texts.length + later_stops.length <= told && title === own.title) return null;
  const known = new Set([...(own.client_texts ?? []), ...client_texts]);
  return { ...own, title, later_texts, later_stops, client_texts: [...known] };
}

const MOST_NOTED = 100;
/** Enough of a text to know it again among a request's messages. */
const OPENING_LENGTH = 40;

/** Notes that the person stopped the agent, after the user messages in `input`. */
export function noteStop(notes: LogNotes, input: readonly JsonObject[]): void {
  notes.stops = [...(notes.stops ?? []), input.filter(({ role }) => role === 'user').length].slice(-MOST_NOTED);
}

/** Notes that the client wrote these texts, where they could be taken for the person's. */
export function noteClientTexts(notes: LogNotes, texts: string[]): void {
  const openings = texts.filter((text) => isTyped({ type: 'text', text })).map((text) => text.slice(0, OPENING_LENGTH));
  notes.client_texts = [...(notes.client_texts ?? []), ...openings].slice(-MOST_NOTED);
}

/** What notes add to a revision where a fork's copy of a call must rank below the original, whatever it adds. */
export function minorRevision(count: number): number {
  return Math.min(0.99, count / 1000);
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
