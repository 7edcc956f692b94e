import { sum } from '@/core/arithmetic';
import type { SeenTool } from '@/core/context/audit/observe';
import { tokensOf } from '@/core/context/kinds';
import { splitToolName } from '@/core/context/tool-server';
import { plural } from '@/core/format/number';
import { groupBy } from '@/core/group-by';
import { excerpt } from '@/core/text';
import { DAY_MS } from '@/core/time/time';
import {
  type AuditedCall,
  type CallCosts,
  charge,
  findingOf,
  RECENT_DAYS,
  reportedSize,
  type Traffic,
} from './call-costs';
import type { ChargedFinding } from './charges';
import type { Finding } from './finding';

/** A tool as one project offers it. */
interface Offer {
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
function offersOf(calls: AuditedCall[]): Offer[] {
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

/** No agent uses every tool of a server soon, so it takes more to blame part of one. */
const ENOUGH = {
  server: { calls: 10, tokens: 200 },
  part: { calls: 30, tokens: 2000 },
  loose: { calls: 10, tokens: 500 },
};

/** What one project leaves idle of one server. */
interface Idle {
  server: string | null;
  whole: boolean;
  calls: AuditedCall[];
  tools: Offer[];
  /** How many more of its tools are in use. */
  used: number;
}

/** Neighbours in a tool list are priced as one. */
function stretchesOf(tools: SeenTool[]): SeenTool[] {
  const stretches: SeenTool[] = [];
  for (const tool of tools) {
    const last = stretches.at(-1);
    if (last && last.at + last.tokens === tool.at) last.tokens += tool.tokens;
    else stretches.push({ ...tool });
  }
  return stretches;
}

function wordingOf(
  idle: Idle[],
  unused: Offer[],
  usedElsewhere: boolean,
): Pick<Finding, 'name' | 'summary' | 'next_step'> {
  const [{ server, whole }] = idle as [Idle];
  const wasCalled = idle.some(({ tools }) => tools.some(({ called_at }) => Number.isFinite(called_at)));
  const projects = idle.map(({ calls }) => calls[0]?.project ?? 'calls with no project');
  const where = usedElsewhere
    ? ` This is about ${excerpt(projects.join(', '), 200)}, and other projects do use it.`
    : '';
  if (server !== null && whole) {
    const use = wasCalled ? `has not called it for over ${RECENT_DAYS} days` : 'never called it';
    return {
      name: server,
      summary: `The model was offered this server’s ${plural(unused.length, 'tool')}, and ${use}.${where}`,
      next_step: `Detach ${server} from this agent, or set “load: deferred” on its connector so that it costs only a name.`,
    };
  }
  const offered = Math.max(unused.length, ...idle.map(({ tools, used }) => tools.length + used));
  const others = unused.length > 1 ? ` and ${plural(unused.length - 1, 'more tool')}` : '';
  const long = wasCalled ? ` for over ${RECENT_DAYS} days` : '';
  return {
    name: `${unused[0]?.tool}${others}`,
    summary: `${unused.length} of ${plural(offered, 'tool')} ${server ? `from ${server}` : 'outside any server'} were not called${long}.${where}`,
    next_step: server
      ? `Have ${server} offer only the tools in use, or set “load: deferred” on its connector.`
      : 'Take these out of the tool list, or defer them behind a tool search.',
  };
}

/** Tools are paid for in vain from when the last of them was called. */
function chargeIdle(costs: CallCosts, { calls, tools: unused }: Idle): void {
  const names = new Set(unused.map(({ name }) => name));
  const from = unused.reduce((latest, { called_at }) => Math.max(latest, called_at), Number.NEGATIVE_INFINITY);
  const since = calls.filter(({ outside_sample, scale, time }) => !outside_sample && scale > 0 && time > from);
  for (const [tools, carriers] of groupBy(since, (call) => call.tools)) {
    for (const { at, tokens } of stretchesOf(tools.filter(({ name }) => names.has(name)))) {
      for (const call of carriers) charge(costs, call, at, tokens);
    }
  }
}

/**
 * Each project is judged by its own calls. A server has one finding for the projects that call none of it, and one for
 * those that call only part. Tools whose names show no server have one between them.
 */
export function findUnusedTools(traffic: Traffic): ChargedFinding[] {
  const projects = [...groupBy(traffic.calls, ({ project }) => project).values()].map((calls) => ({
    calls,
    offers: offersOf(calls),
  }));
  const inUse = new Set(projects.flatMap(({ offers }) => offers.flatMap(({ name, idle }) => (idle ? [] : name))));
  const all = projects.flatMap(({ calls, offers }) =>
    [...groupBy(offers, ({ server }) => server)].map(([server, own]): Idle => {
      const tools = own.filter(({ idle }) => idle);
      return {
        server,
        whole: server !== null && tools.length === own.length,
        calls,
        tools,
        used: own.length - tools.length,
      };
    }),
  );
  const serversInUse = new Set(all.flatMap(({ server, used }) => (used > 0 ? [server] : [])));
  return [...groupBy(all, ({ server, whole }) => (whole ? `${server}` : `${server ?? ''}\0part`))].flatMap(
    ([key, group]) => {
      const [{ server, whole }] = group as [Idle];
      const enough = ENOUGH[server === null ? 'loose' : whole ? 'server' : 'part'];
      const isUsedElsewhere = ({ name }: Offer): boolean => (whole ? serversInUse.has(server) : inUse.has(name));
      const offersByName = groupBy(
        group.flatMap(({ tools }) => tools),
        ({ name }) => name,
      );
      // Small projects add up to evidence against a tool only if no project calls it.
      const callsOf = (offer: Offer): number =>
        isUsedElsewhere(offer) ? offer.calls : sum(offersByName.get(offer.name)?.map(({ calls }) => calls) ?? []);
      const idle = group
        .map((each) => ({ ...each, tools: each.tools.filter((offer) => callsOf(offer) >= enough.calls) }))
        .filter(({ tools }) => tokensOf(tools) >= enough.tokens);
      if (idle.length === 0) return [];

      const costs: CallCosts = new Map();
      for (const each of idle) chargeIdle(costs, each);
      const unused = [...new Map(idle.flatMap(({ tools }) => tools.map((tool) => [tool.name, tool]))).values()];
      const reported = reportedSize(costs.keys());
      return findingOf(traffic, key, costs, {
        kind: 'unused_tools',
        ...wordingOf(idle, unused, unused.some(isUsedElsewhere)),
        parts: unused
          .map(({ name, tokens }) => ({ name, tokens: reported(tokens) }))
          .sort((a, b) => b.tokens - a.tokens),
      });
    },
  );
}
