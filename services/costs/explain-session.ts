import { and, eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { readCapture } from '@/core/captures/read-capture';
import { resultSource } from '@/core/context/client-content';
import { explainCost, type LargeInput, largeInputs, type SessionExplanation } from '@/core/context/explain-session';
import { sizeRequest } from '@/core/context/size-request';
import { storableLabel } from '@/core/label';
import { excerpt } from '@/core/text';
import { captures } from '@/db/schema/captures';
import { readableTeams } from '@/services/authorize';
import { refreshSessions } from '@/services/captures/analysis/refresh-sessions';
import { pricedCalls } from '@/services/captures/priced-calls';
import { readRecords } from '@/services/captures/query/read-records';

/** A longer session is explained by its latest calls. */
const MOST_CALLS = 20_000;

/** What brought most of the input. Null where the content is not kept, or nothing in it is that large. */
async function sourceOf({ before, call, tokens }: LargeInput): Promise<string | null> {
  const read = new Map<string, ReturnType<typeof readCapture>>();
  for await (const [id, record] of readRecords([before.capture, call.capture])) read.set(id, readCapture(record));
  const request = read.get(call.capture)?.exchanges.at(-1)?.request;
  if (!request) return null;
  const messages = request.messages.slice(request.messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  const asked = read.get(before.capture)?.tool_calls ?? [];
  const sizes = new Map<string, number>();
  const count = (name: string, size: number): void => void sizes.set(name, (sizes.get(name) ?? 0) + size);
  for (const { kind, name, tokens: size, source } of sizeRequest({ ...request, tools: [], messages })) {
    const part = source?.part;
    const tool = part?.type === 'tool_result' ? asked.find(({ id }) => id === part.id) : undefined;
    const from = tool && resultSource(tool, true);
    if (from && from.kind !== 'tool') count(from.kind === 'file' ? `reading ${from.name}` : from.name, size);
    if (tool) count(tool.name, size);
    else if (kind === 'skill') count(`the skill ${name}`, size);
    else if (kind === 'user') count('a message', size);
  }
  // A file or a command comes before the tool that fetched it, and says more.
  const [name] = [...sizes].find(([, size]) => size >= tokens / 3) ?? [];
  return name ? excerpt(name, 100) : null;
}

/** Why a session cost what it did, over all of its calls. One that the actor may not read has no cost and no reasons. */
export async function explainSession(
  actor: Actor,
  { session, team }: { session: string; team: string },
): Promise<SessionExplanation> {
  const named = and(eq(captures.session, storableLabel(session)), eq(captures.team, storableLabel(team)));
  const readable = readableTeams(actor, captures.team);
  await refreshSessions(actor);
  const calls = await pricedCalls(and(readable, named), MOST_CALLS);
  const large = largeInputs(calls);
  return explainCost(calls, large, large[0] ? await sourceOf(large[0]) : null);
}
