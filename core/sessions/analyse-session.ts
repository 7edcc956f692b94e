import type { PriceOverride } from '@/core/prices/price-override';
import { expiredCaches } from './cache-expiry';
import { judgeFailures, judgeProviderErrors } from './repeated-failures';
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
 * before it: its skill, its server, whether its failure is routine, and the skill in its cause.
 */
export function analyseSession<Call extends SessionCall>(
  calls: readonly Call[],
  prices: Record<string, PriceOverride>,
): Turn<Call>[] {
  const turns = splitTurns(calls);
  const expired = new Map(expiredCaches(mainCalls(calls), prices).map((signal) => [signal.call, signal]));
  for (const turn of turns) {
    turn.signals.push(...turn.calls.flatMap((call) => expired.get(call) ?? []), ...judgeFailures(turn.calls));
  }
  judgeProviderErrors(calls);
  assignSkills(turns);
  carryServers(calls);
  for (const call of calls) {
    const { cause, carries_skill, active_skill } = call;
    // A provider's error is no skill's doing, an assertion or a script names its own, and a cause with no text names none.
    if (!cause?.example || cause.kind !== 'tool' || cause.category === 'skill_script') continue;
    call.cause = { ...cause, skill: carries_skill ? active_skill : (cause.skill ?? active_skill) };
  }
  return turns;
}
