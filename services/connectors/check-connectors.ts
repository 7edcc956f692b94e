import { and, desc, gt, inArray } from 'drizzle-orm';
import pLimit from 'p-limit';
import { workspaceRoot } from '@/adapters/env';
import { loadSettings } from '@/adapters/files/workspace';
import { dial, loginStatus, obstacleTo } from '@/adapters/mcp/check-connector';
import type { Actor } from '@/core/access/actor';
import { readCapture } from '@/core/captures/read-capture';
import type { Findings, ServerTools } from '@/core/connectors/audit/audit';
import { findOverlaps } from '@/core/connectors/audit/find-overlaps';
import { findRestMirrors } from '@/core/connectors/audit/find-rest-mirrors';
import { findSequences, type SeenCall } from '@/core/connectors/audit/find-sequences';
import { measureTools } from '@/core/connectors/audit/tool-list';
import type { Connector, Registry } from '@/core/connectors/connector';
import { errorRedactor } from '@/core/connectors/hide-secrets';
import { isLoginProblem } from '@/core/connectors/login';
import { type CheckedConnector, viewOf } from '@/core/connectors/view';
import { tokenCounter } from '@/core/count-tokens';
import { hashContent } from '@/core/skills/snapshot';
import { storableJson } from '@/core/text';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { connectorChecks } from '@/db/schema/connector-checks';
import { authorize, authorizeAdmin, readableTeams } from '@/services/authorize';
import { readRecords } from '@/services/captures/query/read-records';
import { IS_TRAFFIC } from '@/services/captures/query/sample-captures';
import { DIALLED_AT_ONCE } from './list-connectors';

function fingerprintOf(name: string, { load: _, description: __, ...endpoint }: Connector): string {
  return hashContent(JSON.stringify([name, endpoint]));
}

export interface Check {
  name: string;
  listing: ServerTools | null;
  problem: string | null;
}

/** Dials connectors, by default the registry's, measures their tools and keeps the result for the dashboard. */
export async function checkConnectors(
  actor: Actor,
  connectors: Registry = loadSettings().connectors,
): Promise<Check[]> {
  authorizeAdmin(actor, 'dial connectors');
  return pLimit(DIALLED_AT_ONCE).map(Object.entries(connectors), async ([name, connector]) => {
    const { tools, problem } = await dial(name, connector, workspaceRoot());
    const listing = tools && measureTools(name, tools, await tokenCounter());
    const set = { ...storableJson({ problem, ...(listing && { listing }) }), checked_at: new Date() };
    await db()
      .insert(connectorChecks)
      .values({ fingerprint: fingerprintOf(name, connector), ...set })
      .onConflictDoUpdate({ target: connectorChecks.fingerprint, set });
    return { name, listing, problem };
  });
}

/** The registry with each connector's last check. It starts nothing. */
export async function checkedConnectors(actor: Actor): Promise<CheckedConnector[]> {
  authorize(actor, 'read');
  const entries = Object.entries(loadSettings().connectors);
  const fingerprints = entries.map(([name, connector]) => fingerprintOf(name, connector));
  const rows = await db().select().from(connectorChecks).where(inArray(connectorChecks.fingerprint, fingerprints));
  return entries.map(([name, connector], index) => {
    const row = rows.find(({ fingerprint }) => fingerprint === fingerprints[index]);
    const login = loginStatus(name, connector);
    const isMended = row && isLoginProblem(row.problem) && (login.logged_in_at ?? 0) > row.checked_at.getTime();
    const check = isMended ? undefined : row;
    const problem = check
      ? check.problem && errorRedactor(connector)(check.problem)
      : obstacleTo(connector, workspaceRoot());
    return {
      ...viewOf(name, connector),
      listing: row?.listing ?? null,
      problem: problem ?? login.problem,
      checked_at: check?.checked_at.toISOString() ?? null,
      logged_in: login.logged_in_at !== null,
    };
  });
}

export async function findingsFor(actor: Actor, servers: ServerTools[]): Promise<Findings> {
  const sequences = findSequences(servers, await recentCalls(actor));
  return { overlaps: findOverlaps(servers), rest_mirrors: findRestMirrors(servers), sequences };
}

const RECENT_CAPTURES = 1000;

/** The tool calls of the newest traffic, by session. Benchmarks stay out: their trials repeat by design. */
async function recentCalls(actor: Actor): Promise<SeenCall[][]> {
  const newest = await db()
    .select({ id: captures.id, team: captures.team, session: captures.session })
    .from(captures)
    .where(and(readableTeams(actor, captures.team), gt(captures.tool_call_count, 0), IS_TRAFFIC))
    .orderBy(desc(captures.timestamp), desc(captures.id))
    .limit(RECENT_CAPTURES);
  const sessions = new Map<string, SeenCall[]>();
  const keys = new Map(newest.reverse().map(({ id, team, session }) => [id, `${team}\n${session}`]));
  for await (const [id, record] of readRecords(keys.keys())) {
    const key = keys.get(id) ?? '';
    const calls = sessions.get(key) ?? [];
    for (const { name } of readCapture(record).tool_calls) calls.push({ name, capture_id: id });
    sessions.set(key, calls);
  }
  return [...sessions.values()];
}
