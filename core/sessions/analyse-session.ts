import type { PriceOverride } from '@/core/prices/price-override';
import { expiredCaches } from './cache-expiry';
import { stuckSignals } from './repeated-failures';
import type { SessionCall, Turn } from './session';
import { assignSkills } from './skills-at-work';
import { mainCalls, splitTurns } from './split-turns';

/** A logged call has no history, so it counts towards the MCP server that an earlier call used last. */
function carryServers(calls: readonly SessionCall[]): void {
  let server: string | null = null;
  for (const call of calls) {
    if (call.carries_server) call.mcp_server = server;
    server = call.mcp_server;
  }
}

/**
 * The turns and signals of a session whose calls are in order of time. It also sets what each call takes from those
 * before it: its skill, its server, and the skill in its cause of failure.
 */
export function analyseSession<Call extends SessionCall>(
  calls: readonly Call[],
  prices: Record<string, PriceOverride>,
): Turn<Call>[] {
  const turns = splitTurns(calls);
  const expired = new Map(expiredCaches(mainCalls(calls), prices).map((signal) => [signal.call, signal]));
  for (const turn of turns) {
    turn.signals.push(...turn.calls.flatMap((call) => expired.get(call) ?? []), ...stuckSignals(turn.calls));
  }
  assignSkills(turns);
  carryServers(calls);
  for (const call of calls) {
    // A provider's error is no skill's doing, an assertion names its own, and a cause with no text names none.
    if (call.carries_skill && call.cause?.example && call.cause.kind === 'tool')
      call.cause = { ...call.cause, skill: call.active_skill };
  }
  return turns;
}
