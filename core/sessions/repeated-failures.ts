import { isClientTool, isRoutine } from '@/core/clients/diagnose';
import type { Category } from '@/core/clients/failure-patterns';
import { isShellTool, programsOf } from '@/core/clients/shell-programs';
import { digest } from '@/core/digest';
import type { Cause } from '@/core/failures/cause';
import { groupBy } from '@/core/group-by';
import type { ToolCall } from '@/core/records/capture';
import type { CaptureEvent } from '@/core/records/events';
import type { SessionCall, Signal } from './session';

const MOST_PROGRAMS = 20;
/** A command is fixed if its program works within this many calls. */
const MENDED_WITHIN = 3;
/** These may be a passing fault or the agent's slip, and are taken for one if another try works. */
const MENDABLE: readonly (Category | null)[] = ['command', 'tool', 'service', 'timeout'];

/** An agent is stuck when one failure comes this many `times`, each at most `apart` calls after the last. */
interface Limit {
  times: number;
  apart: number;
}

const IN_A_ROW: Limit = { times: 3, apart: 1 };
/** Editing and testing again is how work gets done, so it takes many rounds with the same failure. */
const DESPITE_EDITS: Limit[] = [IN_A_ROW, { times: 5, apart: 10 }];
const ON_A_FAULT: Limit[] = [{ times: 3, apart: 15 }];
const LIMITS: Partial<Record<Category, Limit[]>> = {
  test: DESPITE_EDITS,
  code: DESPITE_EDITS,
  conflict: [IN_A_ROW],
  slip: [IN_A_ROW, { times: 5, apart: 2 }],
  no_match: [{ times: 5, apart: 1 }],
  cancelled: [],
};

const keyOf = (name: string): string => digest(name).slice(0, 4);

/**
 * Short hashes of the programs that these calls run, but for those that only read, and of the tools that are not a
 * client's own. Null if there is none.
 */
export function programKeys(calls: readonly ToolCall[]): string[] | null {
  const names = calls.flatMap((call) => {
    if (!isShellTool(call.name)) return isClientTool(call.name) ? [] : call.name;
    return programsOf(call)?.flatMap(({ name, reads }) => (reads ? [] : name)) ?? [];
  });
  const keys = [...new Set(names)].slice(0, MOST_PROGRAMS).map(keyOf);
  return keys.length > 0 ? keys : null;
}

/** The longest series of these places in which the agent was stuck; empty if it was not. */
function stuckAt(places: number[], limits: Limit[]): number[] {
  let longest: number[] = [];
  for (const { times, apart } of limits) {
    let series: number[] = [];
    for (const place of places) {
      if (place - (series.at(-1) ?? place) > apart) series = [];
      series.push(place);
      if (series.length >= times && series.length > longest.length) longest = series;
    }
  }
  return longest;
}

/** A command that only reads has no programs to go by, so any call that works fixes it. */
function isMended({ programs, cause }: SessionCall, following: SessionCall[]): boolean {
  const keys = cause?.tool && !isShellTool(cause.tool) ? [keyOf(cause.tool)] : programs;
  return following.some(
    (next) => next.failure_kind === null && (!keys || keys.some((key) => next.programs?.includes(key))),
  );
}

/** All that is needed of a tool's failure to tell whether an agent was stuck on it. It holds no content. */
export function failureEvent({ kind, tool, error, category }: Cause): CaptureEvent | undefined {
  if (kind !== 'tool' || error === null) return undefined;
  const key = digest(JSON.stringify([isShellTool(tool) || tool, error])).slice(0, 8);
  return { type: 'failure', name: tool ?? undefined, category: category ?? undefined, key };
}

interface Repeatable {
  /** What tells one failure from another. */
  identity: string | undefined;
  tool: string | null;
  limits: Limit[];
}

/** Where no content was ever kept, only the programs that failed tell failures apart. */
function repeatableOf({ cause, programs, events }: SessionCall): Repeatable | null {
  if (cause?.kind !== 'tool') return null;
  const failure = failureEvent(cause) ?? events?.find(({ type }) => type === 'failure');
  if (!failure) return programs && { identity: JSON.stringify(programs), tool: null, limits: [IN_A_ROW] };
  const limits = Object.entries(LIMITS).find(([category]) => category === failure.category)?.[1] ?? ON_A_FAULT;
  return { identity: failure.key, tool: failure.name ?? null, limits };
}

/** A log tells of a refusal with the call itself, and the gateway with the next request. */
function wasDeclined(call: SessionCall, next: SessionCall | undefined): boolean {
  const told = (by: SessionCall | undefined, wanted?: 'reply'): boolean =>
    by?.events?.some(({ type, when }) => type === 'declined' && when === wanted) ?? false;
  return told(call, 'reply') || told(next);
}

function judgeAgent<Call extends SessionCall>(all: Call[]): Signal<Call>[] {
  const calls = all.filter((call, at) => call.tool_call_count > 0 && (call.cause || !wasDeclined(call, all[at + 1])));
  const failing = calls.flatMap((call, place) => {
    const repeatable = repeatableOf(call);
    return call.cause && repeatable ? { call, cause: call.cause, place, ...repeatable } : [];
  });
  return [...groupBy(failing, ({ identity }) => identity).values()].flatMap((same) => {
    const { tool, limits } = same[0] as (typeof same)[number];
    const stuck = stuckAt(
      same.map(({ place }) => place),
      limits,
    );
    const readable = same.filter(({ cause }) => cause.error !== null);
    const unmended = new Set(readable[0]?.cause.category === 'slip' ? stuck : []);
    for (const { call, cause, place } of readable) {
      call.routine = MENDABLE.includes(cause.category)
        ? stuck.length === 0 && isMended(call, calls.slice(place + 1, place + 1 + MENDED_WITHIN))
        : isRoutine(cause.category) && !unmended.has(place);
    }
    const call = calls[stuck[IN_A_ROW.times - 1] ?? -1];
    return call ? { kind: 'stuck', call, tool, times: stuck.length } : [];
  });
}

/**
 * Decides by what followed which failures in a turn's calls are routine: a slip is unless the agent got stuck on it, and
 * an error that may pass is if the program or tool worked soon after. Gives a signal for each failure that an agent was stuck on.
 */
export function judgeFailures<Call extends SessionCall>(calls: readonly Call[]): Signal<Call>[] {
  return [...groupBy(calls, ({ agent }) => agent).values()].flatMap(judgeAgent);
}

/** A provider's own fault is routine if the agent's next try, or the one after it, was answered. */
export function judgeProviderErrors(calls: readonly SessionCall[]): void {
  for (const own of groupBy(calls, ({ agent }) => agent).values()) {
    let failed: SessionCall[] = [];
    for (const call of own) {
      if (call.failure_kind === 'provider') {
        call.routine = false;
        failed.push(call);
        continue;
      }
      if (failed.length < IN_A_ROW.times) for (const cured of failed) cured.routine = cured.status >= 500;
      failed = [];
    }
  }
}

/** A failure that was fixed each time is worth fixing all the same once this many sessions have met it. */
export const RECURS_IN_SESSIONS = 3;

/** Where else a failure must come to count as the same one recurring. Null stands for anywhere. */
export interface Recurrence {
  skill: string | null;
  /** A day in UTC, as `2026-03-01`. */
  day: string | null;
}

/**
 * Null for a failure that is routine however many sessions meet it. Providers drop a call now and then, so only many on
 * one day are a fault. Agents write wrong commands anywhere, but the same one under one skill is that skill's to prevent.
 */
export function recurrenceOf({ cause, active_skill, timestamp }: SessionCall): Recurrence | null {
  if (!cause?.error) return null;
  const { kind, category, tool } = cause;
  if (kind === 'provider') return { skill: null, day: timestamp.toISOString().slice(0, 10) };
  if (category === 'command' || (category === 'slip' && isShellTool(tool)))
    return active_skill ? { skill: active_skill, day: null } : null;
  return MENDABLE.includes(category) ? { skill: null, day: null } : null;
}
