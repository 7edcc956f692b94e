import { isRoutine } from '@/core/clients/diagnose';
import type { Category } from '@/core/clients/failure-patterns';
import { programsOf } from '@/core/clients/shell-programs';
import { digest } from '@/core/digest';
import { groupBy } from '@/core/group-by';
import type { ToolCall } from '@/core/records/capture';
import type { SessionCall, Signal } from './session';

const MOST_PROGRAMS = 20;
/** A command is mended if its program works within this many calls. */
const MENDED_WITHIN = 3;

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

/** Short hashes of the programs that these calls run, but for those that only read. Null if there is none. */
export function programKeys(calls: readonly ToolCall[]): string[] | null {
  const names = calls.flatMap((call) => programsOf(call) ?? []).flatMap(({ name, reads }) => (reads ? [] : name));
  const keys = [...new Set(names)].slice(0, MOST_PROGRAMS).map((name) => digest(name).slice(0, 4));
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

/** A command that only reads has no programs to go by, so any call that works mends it. */
function isMended({ programs }: SessionCall, following: SessionCall[]): boolean {
  return following.some(
    (next) => next.failure_kind === null && (!programs || programs.some((key) => next.programs?.includes(key))),
  );
}

function judgeAgent<Call extends SessionCall>(calls: Call[]): Signal<Call>[] {
  const failing = calls.flatMap((call, place) =>
    call.cause?.kind === 'tool' && call.cause.error !== null ? { call, cause: call.cause, place } : [],
  );
  return [...groupBy(failing, ({ cause }) => JSON.stringify([cause.tool, cause.error])).values()].flatMap((same) => {
    const { category, tool } = (same[0] as (typeof same)[number]).cause;
    const stuck = stuckAt(
      same.map(({ place }) => place),
      (category && LIMITS[category]) ?? ON_A_FAULT,
    );
    const unmended = new Set(category === 'slip' ? stuck : []);
    for (const { call, cause, place } of same) {
      call.routine =
        cause.category === 'command'
          ? stuck.length === 0 && isMended(call, calls.slice(place + 1, place + 1 + MENDED_WITHIN))
          : isRoutine(cause.category) && !unmended.has(place);
    }
    const call = calls[stuck[IN_A_ROW.times - 1] ?? -1];
    return call ? { kind: 'stuck', call, tool, times: stuck.length } : [];
  });
}

/**
 * Decides by what followed which failures in a turn's calls are routine: a slip is unless the agent got stuck on it, and
 * a command's unknown error is if the program worked soon after. Gives a signal for each failure that an agent was stuck on.
 */
export function judgeFailures<Call extends SessionCall>(calls: readonly Call[]): Signal<Call>[] {
  const withTools = calls.filter(({ tool_call_count }) => tool_call_count > 0);
  return [...groupBy(withTools, ({ agent }) => agent).values()].flatMap(judgeAgent);
}
