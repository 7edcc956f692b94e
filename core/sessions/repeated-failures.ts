import { groupBy } from '@/core/group-by';
import type { SessionCall, Signal } from './session';

const STUCK_AFTER = 3;

/** A signal for each failure that one agent met again and again within a turn's calls. */
export function stuckSignals<Call extends SessionCall>(calls: readonly Call[]): Signal<Call>[] {
  const failing = calls.filter(({ cause }) => cause?.kind === 'tool' && cause.error !== null);
  const alike = groupBy(failing, ({ agent, cause }) => JSON.stringify([agent, cause?.tool, cause?.error]));
  return [...alike.values()].flatMap((same) => {
    const call = same[STUCK_AFTER - 1];
    return call ? { kind: 'stuck', call, tool: call.cause?.tool, times: same.length } : [];
  });
}
