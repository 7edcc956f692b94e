import { countEach } from '@/core/search/vector-space';
import type { Sequence, ServerTools } from './audit';

const LONGEST = 5;
const LEAST_SESSIONS = 3;
/** How often the first call must be followed by the rest. Two busy tools meet now and then by chance. */
const LEAST_SHARE = 0.5;

export interface SeenCall {
  name: string;
  capture_id: string;
}

/** Clients put `mcp__server__`, `mcp_server_` or `server__` before a tool's name, with their own name for the server. */
function toolOf(called: string, tools: ReadonlySet<string>): string | null {
  if (tools.has(called)) return called;
  if (called.length > 200 || !/^mcp_|__/.test(called)) return null;
  const endings = [...called.matchAll(called.includes('__') ? /__/g : /_/g)].map((at) =>
    called.slice(at.index + at[0].length),
  );
  return endings.find((ending) => tools.has(ending)) ?? null;
}

/** `sessions` holds each session's calls in order, with the newest session last. */
export function findSequences(servers: ServerTools[], sessions: SeenCall[][]): Sequence[] {
  const known = new Set(servers.flatMap(({ tools }) => tools.map(({ name }) => name)));
  // A retry, or a call for each of several items, is one step.
  const walks = sessions.map((calls) =>
    calls
      .filter(({ name }, at) => name !== calls[at - 1]?.name)
      .map(({ name, capture_id }) => ({ tool: toolOf(name, known), capture_id })),
  );
  const starts = countEach(walks.flat().flatMap(({ tool }) => tool ?? []));
  const seen = new Map<string, Sequence & { last: number }>();
  for (const [session, steps] of walks.entries()) {
    for (const [start, { capture_id }] of steps.entries()) {
      const tools: string[] = [];
      for (const { tool } of steps.slice(start, start + LONGEST)) {
        if (tool === null || tools.includes(tool)) break;
        if (tools.push(tool) === 1) continue;
        const key = tools.join('\n');
        const { count = 0, sessions = 0, last } = seen.get(key) ?? {};
        const inSessions = sessions + (last === session ? 0 : 1);
        seen.set(key, { tools: [...tools], count: count + 1, sessions: inSessions, capture_id, last: session });
      }
    }
  }
  const regular = [...seen.values()].filter(
    ({ tools, count, sessions }) =>
      sessions >= LEAST_SESSIONS && count >= LEAST_SHARE * (starts.get(tools[0] ?? '') ?? 0),
  );
  // A part that occurs only within a longer sequence says nothing more.
  const parts = new Set(
    regular.flatMap(({ tools, count }) =>
      [tools.slice(1), tools.slice(0, -1)].map((part) => [count, ...part].join('\n')),
    ),
  );
  return regular
    .filter(({ tools, count }) => !parts.has([count, ...tools].join('\n')))
    .map(({ last: _, ...sequence }) => sequence)
    .sort((a, b) => b.count * (b.tools.length - 1) - a.count * (a.tools.length - 1));
}
