import { and, gt, inArray, isNull, or, type SQL, sql } from 'drizzle-orm';
import { searchWords } from '@/core/captures/search-words';
import type { AuditedCall } from '@/core/context/findings/call-costs';
import type { Finding } from '@/core/context/findings/finding';
import { captures } from '@/db/schema/captures';
import { within } from '@/services/captures/query/conditions';
import { beyond } from '@/services/captures/query/cursor';
import { inSample, type Picked, pickCaptures } from '@/services/captures/query/sample-captures';
import { searchInOrder } from '@/services/captures/search/search-in-order';

const MOST_FINDINGS = 20;
const MOST_FURTHER_CALLS = 200;
/** How much denser than the sample the look at a text's start is, and over how many sampled calls before it. */
const CLOSER = { times: 30, calls: 5 };

async function callsOfTools(team: string, traffic: SQL | undefined, finding: Finding): Promise<SQL> {
  const { parts, project, projects } = finding;
  const names = parts.map(({ name }) => searchWords(name)).filter((words) => words.length > 0);
  if (names.length === 0) return sql`false`;
  // The server's name is looked up once, and not for each of its tools.
  const all = names[0]?.filter((word) => names.every((words) => words.includes(word))) ?? [];
  const own = names.map((words) => words.filter((word) => !all.includes(word)));
  // Another project's calls would crowd out the ones that matter.
  const inProjects = or(inArray(captures.project, projects), project === null ? isNull(captures.project) : undefined);
  const conditions = and(traffic, inProjects, gt(captures.tool_call_count, 0));
  const ids = await searchInOrder(
    { all, anyOf: own.some((words) => words.length === 0) ? [] : own },
    { teams: [team], conditions, narrowed: ({ cursor, direction }) => and(conditions, beyond(cursor, direction)) },
    { limit: MOST_FURTHER_CALLS, direction: '<' },
  );
  return inArray(captures.id, ids);
}

function runUp({ first_seen }: Finding, calls: AuditedCall[], share: number): SQL | undefined {
  const to = new Date(first_seen);
  const from = calls.filter(({ time }) => time < +to).at(-CLOSER.calls)?.time;
  return and(within({ from: from === undefined ? undefined : new Date(from), to }), inSample(share * CLOSER.times));
}

/**
 * A sample can miss a server's rare calls, and the first calls that carried a text. These captures settle both: the
 * search index finds the former, and a closer look at the time before its first sighting the latter.
 */
export async function findFurtherCalls(
  team: string,
  traffic: SQL | undefined,
  findings: Finding[],
  calls: AuditedCall[],
  share: number,
): Promise<Picked[]> {
  const read = new Set(calls.map(({ capture }) => capture));
  const further = new Map<string, Picked>();
  for (const finding of findings.slice(0, MOST_FINDINGS)) {
    if (finding.kind !== 'unused_tools' && finding.kind !== 'bloat') continue;
    const wanted = finding.kind === 'bloat' ? runUp(finding, calls, share) : await callsOfTools(team, traffic, finding);
    for (const row of await pickCaptures(and(traffic, wanted), MOST_FURTHER_CALLS))
      if (!read.has(row.id)) further.set(row.id, { ...row, outside_sample: true });
  }
  return [...further.values()].sort((a, b) => +a.timestamp - +b.timestamp);
}
