import type { Sql } from 'postgres';
import { sum } from '@/core/arithmetic';
import { PRICE, TRIAL_USAGE, type Usage } from './provider';
import { type Call, type Ledger, TRIALS_A_RUN } from './traffic';

/** How far a kill may lie from the time that was noted for it, on a busy machine. */
const KILL_MS = 1000;

/** `passed` is null for what could not be judged. */
export interface Verdict {
  passed: boolean | null;
  text: string;
}

interface Row extends Usage {
  session: string;
  team: string;
}

/** A call that a kill of its own gateway cut may have been spooled or not. */
function metKill({ gateway, sent_at, ended_at }: Call): boolean {
  return gateway.kills.some((at) => sent_at <= at + KILL_MS && at <= ended_at + KILL_MS);
}

function sameAs(what: string, found: unknown, expected: unknown): Verdict {
  const [shown, wanted] = [JSON.stringify(found), JSON.stringify(expected)];
  return { passed: shown === wanted, text: `${what}: ${shown}${shown === wanted ? '' : `, but expected ${wanted}`}` };
}

/** Captures, input tokens, output tokens, and millionths of a dollar. */
function totalOf(usages: Usage[]): number[] {
  const [input, output] = [sum(usages.map((usage) => usage.input)), sum(usages.map((usage) => usage.output))];
  return [usages.length, input, output, input * PRICE.input + output * PRICE.output];
}

function judgeCalls({ calls }: Ledger, rows: Row[]): { verdicts: Verdict[]; expected: Usage[] } {
  const stored = new Set(rows.map(({ session }) => session));
  const all = [...calls].map(([name, call]) => ({ ...call, stored: stored.has(name), doubtful: metKill(call) }));
  const answered = all.filter((call) => call.answered);
  const lost = answered.filter((call) => !call.stored);
  const unanswered = all.filter((call) => !call.answered);
  const failedUnprovoked = unanswered.filter((call) => call.gateway.kills.length === 0).length;
  const text =
    `Gateway: ${answered.length} calls answered, ${unanswered.length} cut or refused by a dead gateway. ` +
    `${lost.length} answered calls were lost, of ${answered.filter((call) => call.doubtful).length} that ended within a second of a kill`;
  return {
    expected: all.filter((call) => call.answered || (call.doubtful && call.stored)),
    verdicts: [
      { passed: answered.length > 0 && lost.length === 0, text },
      sameAs('Calls that failed at the gateway which was never killed', failedUnprovoked, 0),
    ],
  };
}

async function judgeRuns(
  sql: Sql,
  { runs }: Ledger,
  trialCalls: number,
): Promise<{ verdict: Verdict; trials: number }> {
  const found = await sql<{ id: string; status: string; stored: number; different: number }[]>`
    select id, status, count(capture_id)::int as stored, count(distinct (prompt_id, trial))::int as different
    from runs left join trials on run_id = id and not errored group by id`;
  const isWhole = found.map(
    (run) => run.status === 'complete' && run.stored === TRIALS_A_RUN && run.different === TRIALS_A_RUN,
  );
  const allThere = runs.length > 0 && runs.every((id) => found.some((run) => run.id === id));
  const trials = found.length * TRIALS_A_RUN;
  const text =
    `Runs: ${isWhole.filter(Boolean).length} of ${found.length} complete with each trial once (${runs.length} acknowledged). ` +
    `${trialCalls - trials} model calls were made again after a kill`;
  return { trials, verdict: { passed: allThere && isWhole.every(Boolean), text } };
}

export interface Evidence {
  sql: Sql;
  ledger: Ledger;
  trialCalls: number;
  /** The `total` of `GET /api/v1/costs`. */
  costs(team: string): Promise<Record<string, number>>;
}

/** Holds the rows to the ledger, and the rollups and the API to the same figures. */
export async function judgeTotals({ sql, ledger, trialCalls, costs }: Evidence): Promise<Verdict[]> {
  const rows = await sql<
    Row[]
  >`select session, team, input_tokens::int as input, output_tokens::int as output from captures`;
  const calls = judgeCalls(ledger, rows);
  const runs = await judgeRuns(sql, ledger, trialCalls);
  const expected = {
    gateway: calls.expected,
    uploads: [...ledger.lines.values()],
    runs: Array(runs.trials).fill(TRIAL_USAGE),
  };
  const mismatched = rows.filter(({ session, team, input, output }) => {
    const entry = team === 'runs' ? TRIAL_USAGE : (ledger.calls.get(session) ?? ledger.lines.get(session));
    return entry?.input !== input || entry.output !== output;
  });
  const verdicts = [
    ...calls.verdicts,
    runs.verdict,
    sameAs('Captures that differ from the ledger', mismatched.length, 0),
  ];
  const sums = sql`sum(input_tokens), sum(output_tokens), sum(cost_pico) / 1e6`;
  for (const [team, usages] of Object.entries(expected)) {
    const [inRows = []] = await sql`select count(*), ${sums} from captures where team = ${team}`.values();
    const [inRollups = []] = await sql`select sum(captures), ${sums} from cost_rollups where team = ${team}`.values();
    const { captures, input_tokens, output_tokens, cost_usd = 0 } = await costs(team);
    const inApi = [captures, input_tokens, output_tokens, Number((cost_usd * 1e6).toFixed(3))];
    for (const [where, found] of Object.entries({ rows: inRows, rollups: inRollups, API: inApi })) {
      verdicts.push(sameAs(`${team}, ${where} [captures, in, out, µ$]`, found.map(Number), totalOf(usages)));
    }
  }
  return verdicts;
}
