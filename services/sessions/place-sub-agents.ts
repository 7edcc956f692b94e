import { groupBy } from '@/core/group-by';
import type { ToolCall } from '@/core/records/capture';
import { promptsIn } from '@/core/sessions/call-steps';
import { findStart } from '@/core/sessions/sub-agents';
import type { SubAgent } from '@/core/sessions/views';
import { excerpt } from '@/core/text';
import { usdOrNull } from '@/services/captures/query/summary';
import { type CallRow, readContents, readOwnContents } from './call-rows';

/** How many of each other agent's latest calls may have started a sub-agent, and how many are read for one turn. */
const CANDIDATES = { each: 3, all: 300 };
const BRIEF_LENGTH = 200;

export interface PlacedAgent extends SubAgent {
  /** The agent that started it; null for the main conversation. */
  parent: string | null;
}

/** By sub-agent, the calls with tools that came just before its first, in order. */
function candidatesOf(calls: CallRow[]): Map<string, CallRow[]> {
  const latest = new Map<string | null, CallRow[]>();
  const found = new Map<string, CallRow[]>();
  for (const call of calls) {
    if (call.agent !== null && !found.has(call.agent)) found.set(call.agent, [...latest.values()].flat());
    if (call.tool_call_count > 0)
      latest.set(call.agent, [...(latest.get(call.agent) ?? []), call].slice(-CANDIDATES.each));
  }
  return found;
}

/** The sub-agents of a turn whose calls are in order, each with its place. `at` is a capture's id. */
export async function placeSubAgents(calls: CallRow[], at?: string): Promise<PlacedAgent[]> {
  const candidates = candidatesOf(calls);
  if (candidates.size === 0) return [];
  const callsOf = groupBy(calls, ({ agent }) => agent);
  const firstIds = [...candidates.keys()].flatMap((agent) => callsOf.get(agent)?.[0]?.id ?? []);
  const briefs = new Map<string, string | undefined>();
  for await (const [{ id }, content] of readOwnContents(firstIds.slice(0, CANDIDATES.all)))
    briefs.set(id, promptsIn(content?.events ?? []).at(-1));

  // Most are started from the main conversation, so its calls are the last to be left out.
  const wanted = [...new Set([...candidates.values()].flat())].sort(
    (a, b) => Number(a.agent !== null) - Number(b.agent !== null),
  );
  const toolCalls = new Map<CallRow, ToolCall[]>();
  for await (const [row, content] of readContents(wanted.slice(0, CANDIDATES.all)))
    toolCalls.set(row, content?.capture.tool_calls ?? []);

  const placed = [...candidates].map(([agent, before]): PlacedAgent => {
    const own = callsOf.get(agent) as [CallRow, ...CallRow[]];
    const brief = briefs.get(own[0].id);
    const tools = before.flatMap((row) => (toolCalls.get(row) ?? []).map((call) => ({ row, call })));
    const start = findStart(tools, agent, brief ?? '');
    const under = start?.row ?? calls.slice(0, calls.indexOf(own[0])).findLast((call) => call.agent === null);
    const costs = own.flatMap(({ cost_pico }) => cost_pico ?? []);
    return {
      agent,
      parent: under?.agent ?? null,
      brief: brief ? excerpt(brief, BRIEF_LENGTH) : null,
      calls: own.length,
      cost_usd: usdOrNull(costs.length > 0 ? costs.reduce((total, cost) => total + cost) : null),
      capture_id: under?.id ?? null,
      tool_call_id: start?.call.id ?? null,
      linked: start !== undefined,
      has_at: own.some(({ id }) => id === at),
    };
  });
  // A sub-agent comes after the one that started it.
  for (const child of placed.toReversed()) {
    const parent = child.has_at && placed.find(({ agent }) => agent === child.parent);
    if (parent) parent.has_at = true;
  }
  return placed;
}
