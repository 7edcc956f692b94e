import { rmSync } from 'node:fs';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { presetStart } from '@/core/format/time-range';
import { pg } from '@/db/client';
import { dearestSessions } from '@/services/costs/dearest-sessions';
import { forecastCosts } from '@/services/costs/forecast-costs';
import { getCosts } from '@/services/costs/get-costs';
import { adjustRollups } from '@/services/costs/rollups';
import { summarizeCosts } from '@/services/costs/summarize-costs';
import { whatIf } from '@/services/costs/what-if';
import { startDatabase, stopDatabase } from '@/services/system/database';
import { postgresPid } from '@/testing/processes';
import { tempFolder } from '@/testing/temp-folder';
import { median, type Row } from './frame/results';
import { measure } from './frame/usage';

const CAPTURES = 1_000_000 * Number(process.env.BENCH_SCALE ?? 1);
const BATCH = 50_000;

/** 60 days of 20-call sessions, over 200 users in 10 teams, 4 models, 30 skills and 8 servers. */
async function fill(): Promise<void> {
  for (let first = 0; first < CAPTURES; first += BATCH) {
    await pg().begin(async (tx) => {
      const added = await tx<{ id: string }[]>`
        insert into captures (id, timestamp, input_tokens, cache_read_tokens, cache_write_tokens, cache_write_1h_tokens,
          output_tokens, reasoning_tokens, cost_pico, uncached_cost_pico, tool_score, score_factor, status, tool_call_count,
          usage_estimated, partial, cut, secondhand, awaiting_results, team, origin, project, "user", session, model,
          active_skill, mcp_server, failure_kind)
        select lpad(n::text, 32, '0')::uuid, now() - interval '60 days' * (1 - n / ${CAPTURES}::float8), 1000 + n % 250000,
          800, 0, 0, 200, 0, 1e9 + n, 2e9, 1, 1, 200, 1, false, false, false, false, false, 'team-' || s % 10, 'gateway',
          'project-' || s % 40, 'user-' || s % 200, 'session-' || s, 'model-' || s / 7 % 4,
          case when n % 20 > 3 then 'skill-' || s / 3 % 30 end, case when n % 20 > 11 then 'server-' || s / 11 % 8 end,
          case when n % 37 = 0 then 'tool' end
        from generate_series(${first}::int, ${Math.min(first + BATCH, CAPTURES) - 1}::int) as n, lateral (select n / 20 as s) as _
        returning id`;
      await adjustRollups(
        tx,
        added.map(({ id }) => id),
        1,
      );
    });
  }
  await pg()`vacuum analyze`;
}

export async function* run(): AsyncIterable<Row> {
  const home = tempFolder();
  Object.assign(process.env, { SKILLGAUGE_HOME: home, DATABASE_URL: '' });
  await startDatabase();
  try {
    await fill();
    const tz = 'Asia/Kathmandu';
    const month = { from: presetStart('30d', tz, Date.now()), tz };
    const queries: Record<string, () => Promise<unknown>> = {
      'by team, model and day, all time': () => getCosts(LOCAL_ACTOR, { group_by: 'team,model,day', tz }),
      "the page's tables, 30 days against the 30 before": () =>
        summarizeCosts(LOCAL_ACTOR, month, [['day', 'model'], ['team'], ['model']]),
      'the same by user': () => summarizeCosts(LOCAL_ACTOR, month, [['day', 'model'], ['team'], ['user']]),
      forecast: () => forecastCosts(LOCAL_ACTOR, { tz }),
      'dearest sessions, 30 days': () => dearestSessions(LOCAL_ACTOR, month),
      'on another model, 30 days': () => whatIf(LOCAL_ACTOR, { ...month, on: 'gemini-2.5-pro' }),
    };
    for (const [work, query] of Object.entries(queries)) {
      const samples = [];
      for (let round = 0; round < 3; round++) samples.push(await measure([postgresPid(home)], query));
      const [wall, cpu] = [samples.map((one) => one.wall), samples.map((one) => one.cpu)].map((all) =>
        median(all).toFixed(2),
      );
      yield { work: `Costs: ${work}`, ours: `${wall} s, ${cpu} s of Postgres CPU` };
    }
  } finally {
    await stopDatabase({ stopNow: true });
    rmSync(home, { recursive: true, force: true });
  }
}
