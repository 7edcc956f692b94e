import type { SeenTool } from '@/core/context/audit/observe';
import { tokensOf } from '@/core/context/kinds';
import { splitToolName } from '@/core/context/tool-server';
import { plural } from '@/core/format/number';
import { groupBy } from '@/core/group-by';
import type { Finding } from './finding';
import { type AuditedCall, charge, findingOf, reportedSize, type Tally, type Traffic } from './tally';

/** No agent uses every tool of a server soon, so it takes more to blame part of one. */
const ENOUGH = {
  server: { calls: 10, tokens: 200 },
  part: { calls: 30, tokens: 2000 },
  loose: { calls: 10, tokens: 500 },
};

interface Offer {
  name: string;
  tokens: number;
  server: string | null;
  tool: string;
  calls: number;
}

function offersOf(lists: Map<SeenTool[], AuditedCall[]>): Offer[] {
  const offers = new Map<string, Offer>();
  for (const [tools, carriers] of lists) {
    for (const { name, tokens } of tools) {
      const before = offers.get(name)?.calls ?? 0;
      offers.set(name, { name, tokens, ...splitToolName(name), calls: before + carriers.length });
    }
  }
  return [...offers.values()].sort((a, b) => b.tokens - a.tokens);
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
  server: string | null,
  unused: Offer[],
  offered: number,
): Pick<Finding, 'name' | 'summary' | 'next_step'> {
  if (server !== null && unused.length === offered) {
    return {
      name: server,
      summary: `The model was offered this server’s ${plural(offered, 'tool')}, and never called it.`,
      next_step: `Detach ${server} from this agent, or set “load: deferred” on its connector so that it costs only a name.`,
    };
  }
  const others = unused.length > 1 ? ` and ${plural(unused.length - 1, 'more tool')}` : '';
  return {
    name: `${unused[0]?.tool}${others}`,
    summary: `${unused.length} of ${plural(offered, 'tool')} ${server ? `from ${server}` : 'outside any server'} went uncalled.`,
    next_step: server
      ? `Have ${server} offer only the tools in use, or set “load: deferred” on its connector.`
      : 'Take these out of the tool list, or defer them behind a tool search.',
  };
}

/** One finding a server, and one for tools whose names show no server. */
export function findUnusedTools(traffic: Traffic): Finding[] {
  const called = new Set(traffic.calls.flatMap((call) => (call.earlier ? [] : call.called)));
  const counted = traffic.calls.filter(({ weight, scale }) => weight > 0 && scale > 0);
  const lists = groupBy(counted, ({ tools }) => tools);
  const all = offersOf(lists);
  const offered = new Set(all.map(({ name }) => name));
  return [...groupBy(all, ({ server }) => server)].flatMap(([server, offers]) => {
    // A tool in a namespace is called by its own name, unless another tool goes by just that.
    const idle = offers.filter(({ name, tool }) => !called.has(name) && (offered.has(tool) || !called.has(tool)));
    const enough = ENOUGH[server === null ? 'loose' : idle.length === offers.length ? 'server' : 'part'];
    const unused = idle.filter(({ calls }) => calls >= enough.calls);
    if (tokensOf(unused) < enough.tokens) return [];

    const names = new Set(unused.map(({ name }) => name));
    const tally: Tally = new Map();
    for (const [tools, carriers] of lists) {
      for (const { at, tokens } of stretchesOf(tools.filter(({ name }) => names.has(name)))) {
        for (const call of carriers) charge(tally, call, at, tokens);
      }
    }
    const reported = reportedSize(tally.keys());
    return findingOf(traffic, server ?? '', tally, {
      kind: 'unused_tools',
      ...wordingOf(server, unused, offers.length - idle.length + unused.length),
      parts: unused.map(({ name, tokens }) => ({ name, tokens: reported(tokens) })),
    });
  });
}
