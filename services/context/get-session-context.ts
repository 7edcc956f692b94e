import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { type SessionQuery, sessionQuerySchema } from '@/core/captures/filters';
import { readCapture } from '@/core/captures/read-capture';
import { tokensByKind } from '@/core/context/kinds';
import { wholeBlocks } from '@/core/context/logged-history';
import type { SessionContext, SessionTurn } from '@/core/context/session-context';
import { splitContext } from '@/core/context/split-context';
import { storableLabel } from '@/core/label';
import type { CaptureRecord } from '@/core/records/record';
import { db } from '@/db/client';
import { captureContents } from '@/db/schema/capture-contents';
import { captures } from '@/db/schema/captures';
import { loggedPrompts } from '@/services/captures/logged-prompts';
import { readRecords } from '@/services/captures/query/read-records';
import { findSession, SESSION_ORDER, sessionTitles } from '@/services/captures/session-captures';
import { explainSession } from '@/services/costs/explain-session';
import { parseTeamInput } from '@/services/team-named';

const PAGE_SIZE = 200;

type Split = Pick<SessionTurn, 'input_tokens' | 'cache_read_tokens' | 'context'>;

function splitsOf(record: CaptureRecord): Split[] {
  const { exchanges, from_log } = readCapture(record);
  return exchanges.map((exchange) => ({
    input_tokens: exchange.usage?.input_tokens ?? null,
    cache_read_tokens: exchange.usage?.cache_read_tokens ?? null,
    context: tokensByKind(splitContext({ exchanges: [exchange], from_log })),
  }));
}

/** A session's context, call by call. */
export async function getSessionContext(actor: Actor, query: SessionQuery): Promise<SessionContext> {
  const { session, page: wanted, ...labels } = await parseTeamInput(actor, sessionQuerySchema, query);
  const { team, total, within } = await findSession(actor, session, labels);
  const page = Math.min(wanted, Math.ceil(total / PAGE_SIZE));
  const { id, timestamp, origin, agent, input_tokens, cache_read_tokens } = captures;
  const rows = await db()
    .select({ id, timestamp, origin, agent, input_tokens, cache_read_tokens, preview: captureContents.preview })
    .from(captures)
    .leftJoin(captureContents, eq(captureContents.capture_id, id))
    .where(within)
    .orderBy(...SESSION_ORDER)
    .limit(PAGE_SIZE)
    .offset((page - 1) * PAGE_SIZE);
  const splits = new Map<string, Split[]>();
  const rebuilt = await loggedPrompts(rows.map((row) => ({ ...row, team, session: storableLabel(session) })));
  const ids = rows.flatMap((row) => (rebuilt.has(row.id) ? [] : row.id));
  for await (const [capture, record] of readRecords(ids)) splits.set(capture, splitsOf(record));

  const turns = rows.flatMap(({ id: capture, timestamp: time, preview, agent, origin: _, ...usage }) => {
    const [prompt, tokens] = [rebuilt.get(capture), usage.input_tokens ?? 0];
    const context = tokensByKind(prompt ? wholeBlocks(prompt, tokens) : [{ kind: 'unrecorded', tokens }]);
    return (splits.get(capture) ?? [{ ...usage, context }]).map((split) => ({
      capture,
      agent,
      timestamp: time.toISOString(),
      preview,
      ...split,
    }));
  });
  const numbered = turns.map((turn, index) => ({ turn: (page - 1) * PAGE_SIZE + index + 1, ...turn }));
  const cost = await explainSession(actor, { session, team });
  const [title = null] = await sessionTitles([{ session: storableLabel(session), team }]);
  return { session, team, title, cost, turns: numbered, paging: { page, size: PAGE_SIZE, total } };
}
