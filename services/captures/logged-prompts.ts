import { and, eq, inArray, lte, type SQL, sql } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import { readCapture } from '@/core/captures/read-capture';
import { LoggedHistory, type RebuiltPrompt } from '@/core/context/logged-history';
import { holdsOnlyNewInput, type LoggedStep, readStep } from '@/core/context/logged-step';
import { ORIGINS } from '@/core/records/record';
import { db } from '@/db/client';
import { captureContents } from '@/db/schema/capture-contents';
import { type CaptureRow, captures } from '@/db/schema/captures';
import { readRecords } from './query/read-records';
import { IS_TRAFFIC } from './query/sample-captures';

export const IS_LOGGED: SQL = inArray(captures.origin, ORIGINS.filter(holdsOnlyNewInput));

/** The history was compacted before the call. */
export const WAS_COMPACTED: SQL<boolean> = sql<boolean>`coalesce(jsonb_path_exists(${captures.events}, '$[*] ? (@.type == "compacted" && !exists(@.when))'), false)`;

/** No model's window holds the input of more calls than this, so a history is rebuilt from no further back. */
const MOST_EARLIER_CALLS = 3000;

const steps = new LRUCache<string, LoggedStep>({
  maxSize: 40e6,
  sizeCalculation: ({ request, reply, asked }) =>
    request.reduce(
      (bytes, { chunks = [] }) => bytes + 150 + 200 * chunks.length,
      200 * (1 + reply.length + asked.length),
    ),
});

const { id, team, session, agent, revision, timestamp, input_tokens, cache_read_tokens } = captures;
const COLUMNS = {
  id,
  team,
  session,
  agent,
  revision,
  input_tokens,
  cache_read_tokens,
  compacted: WAS_COMPACTED,
  has_content: sql<boolean>`${captureContents.capture_id} is not null`,
};

type Row = Pick<CaptureRow, Extract<keyof typeof COLUMNS, keyof CaptureRow>> & {
  compacted: boolean;
  has_content: boolean;
};

/** The latest `limit` of these calls, oldest first. */
async function loggedRows(where: SQL | undefined, limit: number): Promise<Row[]> {
  const rows = await db()
    .select(COLUMNS)
    .from(captures)
    .leftJoin(captureContents, eq(captureContents.capture_id, id))
    .where(and(where, IS_LOGGED, IS_TRAFFIC))
    .orderBy(sql`${timestamp} desc, ${input_tokens} desc, ${id} desc`)
    .limit(limit);
  return rows.reverse();
}

async function stepsOf(rows: Row[]): Promise<Map<string, LoggedStep | undefined>> {
  const keys = new Map(rows.flatMap((row) => (row.has_content ? [[row.id, `${row.id} ${row.revision}`]] : [])));
  const found = new Map([...keys].map(([capture, key]) => [capture, steps.get(key)]));
  for await (const [capture, record] of readRecords([...found].flatMap(([capture, step]) => (step ? [] : capture)))) {
    const step = readStep(readCapture(record));
    found.set(capture, step);
    steps.set(keys.get(capture) ?? '', step);
  }
  return found;
}

async function rebuild(rows: Row[]): Promise<Map<string, RebuiltPrompt>> {
  const known = await stepsOf(rows);
  const histories = new Map<string, LoggedHistory>();
  const prompts = new Map<string, RebuiltPrompt>();
  for (const row of rows) {
    const key = JSON.stringify([row.team, row.session, row.agent]);
    const history = histories.get(key) ?? new LoggedHistory();
    histories.set(key, history);
    const step = known.get(row.id) ?? null;
    const counts = { input_tokens: row.input_tokens ?? 0, cache_read_tokens: row.cache_read_tokens ?? 0 };
    const prompt = history.next({ step, compacted: row.compacted, ...counts });
    if (step) prompts.set(row.id, prompt);
  }
  return prompts;
}

/** The prompts of the latest `limit` logged calls that `where` selects, by capture. It should select whole sessions. */
export async function rebuildPrompts(where: SQL | undefined, limit: number): Promise<Map<string, RebuiltPrompt>> {
  return rebuild(await loggedRows(where, limit));
}

/** The same for some calls of one session, which are oldest first. It reads only the history that they carry. */
export async function loggedPrompts(
  calls: Pick<CaptureRow, 'id' | 'team' | 'session' | 'timestamp' | 'origin'>[],
): Promise<Map<string, RebuiltPrompt>> {
  const logged = calls.filter(({ origin }) => holdsOnlyNewInput(origin));
  const last = logged.at(-1);
  if (!last) return new Map();
  const upToLast = and(eq(team, last.team), eq(session, last.session), lte(timestamp, last.timestamp));
  const rows = await loggedRows(upToLast, logged.length + MOST_EARLIER_CALLS);
  const wanted = new Set(logged.map((call) => call.id));
  const needed = new Set<string | null>();
  const carried = rows.toReversed().filter((row) => {
    if (wanted.has(row.id)) needed.add(row.agent);
    return row.compacted ? needed.delete(row.agent) : needed.has(row.agent);
  });
  return rebuild(carried.reverse());
}
