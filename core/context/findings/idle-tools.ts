import { splitToolName } from '@/core/context/tool-server';
import { groupBy } from '@/core/group-by';
import { DAY_MS } from '@/core/time/time';
import type { AuditedCall } from './call-costs';
import { RECENT_DAYS } from './monthly-saving';

/** A tool as one project offers it. */
export interface Offer {
  name: string;
  tokens: number;
  server: string | null;
  tool: string;
  /** When it was last called; -Infinity if never. */
  called_at: number;
  /** It was never called, or has been offered for 30 days since. */
  idle: boolean;
  /** The calls that have offered it since it was last called. */
  calls: number;
}

/** A call that is only resent as history does not count again, so a long chat keeps no tool in use. */
function lastCalls(calls: AuditedCall[]): Map<string, number> {
  const times = new Map<string, number>();
  const counted = new Map<string, number>();
  for (const { session, time, called, calls_so_far } of calls) {
    for (const name of called) times.set(name, time);
    for (const [name, count] of calls_so_far) {
      const key = `${session}\0${name}`;
      if (count > (counted.get(key) ?? 0)) times.set(name, time);
      counted.set(key, count);
    }
  }
  return times;
}

/** The tools of one project's calls, which are oldest first. The heaviest come first. */
export function offersOf(calls: AuditedCall[]): Offer[] {
  const times = lastCalls(calls);
  const lists = groupBy(
    calls.filter(({ outside_sample, scale }) => !outside_sample && scale > 0),
    ({ tools }) => tools,
  );
  const listed = [...lists].flatMap(([tools, carriers]) => tools.map((tool) => ({ ...tool, carriers })));
  const byName = groupBy(listed, ({ name }) => name);
  const calledAt = (name: string): number => times.get(name) ?? Number.NEGATIVE_INFINITY;
  const offers = [...byName].map(([name, own]): Offer => {
    const { server, tool } = splitToolName(name);
    // A tool in a namespace is called by its own name, unless another tool goes by just that.
    const called_at = Math.max(calledAt(name), calledAt(byName.has(tool) ? name : tool));
    const since = own.flatMap(({ carriers }) => carriers.filter(({ time }) => time > called_at));
    const idle = since.some(({ time }) => time - called_at > RECENT_DAYS * DAY_MS);
    return { name, tokens: own.at(-1)?.tokens ?? 0, server, tool, called_at, idle, calls: since.length };
  });
  return offers.sort((a, b) => b.tokens - a.tokens);
}
