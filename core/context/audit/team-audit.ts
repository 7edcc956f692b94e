// A team is audited once for all time. What the audit found at each time is kept beside its totals, so that the figures
// of any range which ends with it are a sum, and need no other audit.
import { sum } from '@/core/arithmetic';
import { CONTEXT_KINDS } from '@/core/captures/views';
import { describeExpiries } from '@/core/context/findings/cache-expiry';
import type { AuditedCall } from '@/core/context/findings/call-costs';
import { type Charge, type ChargedFinding, totalsOf } from '@/core/context/findings/charges';
import type { Finding } from '@/core/context/findings/finding';
import { describeLongCalls } from '@/core/context/findings/long-context';
import type { KindTokens } from '@/core/context/kinds';
import { groupBy } from '@/core/group-by';
import { HOUR_MS } from '@/core/time/time-range';

/** What the input tokens of some captures went on, how many captures that stands for, and how many were read. */
export interface Usage extends KindTokens {
  captures: number;
  read: number;
}

export interface TeamAudit {
  items: Finding[];
  usage: Usage;
}

type Timed = { time: number };
/** Rows in order of time, as one list for each field, which is a fraction of the JSON. */
type Columns<Row> = { [Field in keyof Row]: Row[Field][] };

export interface Timeline {
  /** For each of the audit's findings. */
  charges: Columns<Charge>[];
  usage: Columns<Usage & Timed>;
}

const USAGE_FIELDS = [...CONTEXT_KINDS, 'captures', 'read'] as const;
/** Every time zone's day begins on a quarter of an hour. */
const QUARTER_MS = HOUR_MS / 4;
/** So few rows are all kept apart, and so are the latest, among which "the last hour" begins. */
const APART = { rows: 500, latest_ms: 2 * HOUR_MS };

export function addUsage(all: Usage[]): Usage {
  const sums = USAGE_FIELDS.map((field) => [field, sum(all.map((usage) => usage[field]))]);
  return Object.fromEntries(sums) as Usage;
}

function addCharges(all: Charge[]): Charge {
  const total = (field: 'calls' | 'tokens' | 'usd' | 'session_usd' | 'surcharge_usd'): number =>
    sum(all.map((each) => each[field] ?? 0));
  const first = all[0] as Charge;
  const longest = all.reduce((most, { input_tokens = 0 }) => Math.max(most, input_tokens), 0);
  return {
    ...first,
    calls: total('calls'),
    tokens: total('tokens'),
    usd: total('usd'),
    session_usd: total('session_usd'),
    ...(first.input_tokens !== undefined && { input_tokens: longest, surcharge_usd: total('surcharge_usd') }),
  };
}

/** Adds up the rows of each quarter of an hour that have the same key. */
function byQuarter<Row extends Timed>(
  rows: Row[],
  end: number,
  keyOf: (row: Row) => string,
  add: (rows: Row[]) => Omit<Row, 'time'>,
): Row[] {
  if (rows.length <= APART.rows) return rows;
  const groups = groupBy(rows, (row) =>
    row.time < end - APART.latest_ms ? `${Math.floor(row.time / QUARTER_MS)} ${keyOf(row)}` : row,
  );
  return [...groups.values()].map((own) => ({ ...add(own), time: own[0]?.time }) as Row);
}

function toColumns<Row extends Timed>(rows: Row[]): Columns<Row> {
  const fields = Object.keys(rows[0] ?? { time: 0 }) as (keyof Row)[];
  return Object.fromEntries(fields.map((field) => [field, rows.map((row) => row[field])])) as Columns<Row>;
}

function rowsFrom<Row extends Timed>(columns: Columns<Row>, from: number): Row[] {
  const fields = Object.keys(columns) as (keyof Row)[];
  const rows: Row[] = [];
  for (const [place, time] of columns.time.entries()) {
    if (time < from) continue;
    const row = {} as Row;
    for (const field of fields) row[field] = columns[field][place] as Row[keyof Row];
    rows.push(row);
  }
  return rows;
}

function usageOf(calls: AuditedCall[]): (Usage & Timed)[] {
  const sampled = calls.filter(({ weight }) => weight > 0);
  return [...groupBy(sampled, ({ capture }) => capture).values()].map((own) => {
    const [{ time, weight }] = own as [AuditedCall];
    const tokens = CONTEXT_KINDS.map((kind) => [kind, Math.round(weight * sum(own.map(({ kinds }) => kinds[kind])))]);
    return { ...(Object.fromEntries(tokens) as KindTokens), time, captures: weight, read: 1 };
  });
}

/** What is kept of an audit of `calls`, which are oldest first, up to the time `end`. */
export function summarizeAudit(
  findings: ChargedFinding[],
  calls: AuditedCall[],
  end: number,
): { audit: TeamAudit; timeline: Timeline } {
  const usage = usageOf(calls);
  const keyOf = ({ session, project, priced }: Charge): string => JSON.stringify([session, project, priced]);
  return {
    audit: { items: findings.map(({ charges, ...finding }) => finding), usage: addUsage(usage) },
    timeline: {
      // Each expiry has a pause of its own, which the advice goes by.
      charges: findings.map(({ kind, charges }) =>
        toColumns(kind === 'cache_expiry' ? charges : byQuarter(charges, end, keyOf, addCharges)),
      ),
      usage: toColumns(byQuarter(usage, end, () => '', addUsage)),
    },
  };
}

/** The audit for the range that begins at `from`. Savings stay as they are, and a finding with no call in it goes. */
export function auditFrom({ items }: TeamAudit, timeline: Timeline, from: number): TeamAudit {
  return {
    items: items.flatMap((finding, index) => {
      const columns = timeline.charges[index];
      if (!columns || (columns.time[0] ?? from) >= from) return finding;
      const charges = rowsFrom(columns, from);
      if (charges.length === 0) return [];
      return {
        ...finding,
        ...totalsOf(charges),
        ...(finding.kind === 'cache_expiry' && describeExpiries(finding.name, charges)),
        ...(finding.kind === 'long_context' && describeLongCalls(charges)),
      };
    }),
    usage: addUsage(rowsFrom(timeline.usage, from)),
  };
}
