// Traffic against two of each role while one of each, and Postgres, is killed at random.
// It fails unless captures, tokens and cost equal its own ledger, every run is complete with each trial stored once,
// and memory has levelled off in the processes that are never killed.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Command } from 'commander';
import postgres from 'postgres';
import { leasePostgres } from '@/adapters/postgres/lease';
import { inspectSpool } from '@/adapters/spool/inspect-spool';
import { wholeNumber } from '@/cli/options';
import { ROLE_NAMES } from '@/core/system/roles';
import { postgresPid } from '@/testing/processes';
import { startRedis } from '@/testing/redis';
import { runCli } from '@/testing/run-cli';
import { tempFolder } from '@/testing/temp-folder';
import { Member } from './fleet';
import { watchMemory } from './memory';
import { MODEL, PRICE, startProvider } from './provider';
import { type Random, seededRandom } from './random';
import { judgeTotals, type Verdict } from './totals';
import { type Ledger, queueRuns, sendCalls, sendUploads, TRIALS_A_RUN } from './traffic';

const SETTLE_MS = 180_000;

const { seconds, seed, redis } = new Command('npm run soak --')
  .option('--seconds <number>', 'how long the traffic lasts', wholeNumber(10), 300)
  .option('--seed <number>', 'decides the kills and the sizes of calls', wholeNumber(0), 1)
  .option('--redis', 'keep the queue in a redis-server of its own')
  .parse()
  .opts<{ seconds: number; seed: number; redis?: boolean }>();

const scratch = mkdtempSync(join(tmpdir(), 'skillgauge-soak-'));
process.env.SKILLGAUGE_TEST_FOLDER = scratch;
const home = tempFolder();
const [provider, lease, queue] = await Promise.all([startProvider(), leasePostgres(home), redis ? startRedis() : null]);
const prompts = Array.from({ length: TRIALS_A_RUN / 2 }, (_, at) => ({ text: `Question ${at}` }));
const cwd = tempFolder({
  'skillgauge.yaml': JSON.stringify({ providers: { mock: { base_url: provider.url } }, prices: { [MODEL]: PRICE } }),
  'benchmark.yaml': JSON.stringify({ model: `mock/${MODEL}`, trials: 2, concurrency: 4, prompts }),
});
// V8 takes far longer than a soak to grow into its space for short-lived objects, which would look like a leak or hide one.
const env = { REDIS_URL: queue?.url ?? '', NODE_OPTIONS: '--max-semi-space-size=4' };
const options = { home, cwd, built: true, env };
const sql = postgres(lease.url, { max: 1 });
const members: Member[] = [];

/** Takes the victims in a shuffled order, round after round, so that each has its turn in a short soak too. */
async function killAtRandom(victims: Member[], over: AbortSignal, random: Random): Promise<Verdict> {
  const kills = new Map<string, number>();
  const round: (Member | 'postgres')[] = [];
  while (await delay(random(3000, 9000), true, { signal: over }).catch(() => false)) {
    if (round.length === 0) round.push(...victims, 'postgres');
    const [victim = 'postgres'] = round.splice(random(0, round.length - 1), 1);
    const name = victim === 'postgres' ? victim : victim.role;
    console.error(`kill -9 ${name}`);
    kills.set(name, (kills.get(name) ?? 0) + 1);
    if (victim === 'postgres') process.kill(postgresPid(home), 'SIGKILL');
    else await victim.stop('SIGKILL').then(() => victim.start());
  }
  return { passed: kills.size > 0, text: `Kills: ${[...kills].map(([name, count]) => `${name} ${count}`).join(', ')}` };
}

async function settle(): Promise<Verdict> {
  const start = Date.now();
  for (; Date.now() - start < SETTLE_MS; await delay(1000)) {
    const open = await sql`select from runs where status in ('queued', 'running')`.catch(() => null);
    if (open?.length !== 0 || (await inspectSpool(join(home, 'spool', 'database'))).waiting > 0) continue;
    return {
      passed: true,
      text: `Spools and queue were empty ${Math.round((Date.now() - start) / 1000)} s after the traffic`,
    };
  }
  return { passed: false, text: 'The spools or the queue did not empty' };
}

async function soak(): Promise<Verdict[]> {
  const { key } = (await runCli(['keys', 'create', '--team', 'runs', '--role', 'admin', '--json'], options)).json();
  for (const name of ['steady', 'killed']) {
    for (const role of ROLE_NAMES) members.push(await Member.create(role, name, options));
  }
  const [steady, victims] = [members.slice(0, ROLE_NAMES.length), members.slice(ROLE_NAMES.length)];
  const [webs, gateways] = [
    members.filter(({ role }) => role === 'web'),
    members.filter(({ role }) => role === 'proxy'),
  ];
  const ledger: Ledger = { calls: new Map(), lines: new Map(), runs: [], repeated_uploads: 0 };
  const traffic = { ledger, key, over: AbortSignal.timeout(seconds * 1000) };
  const [kills, memory] = await Promise.all([
    killAtRandom(victims, traffic.over, seededRandom(seed, 'kills')),
    Promise.all(steady.map((member) => watchMemory(member, traffic.over))),
    sendUploads(traffic, webs, seededRandom(seed, 'uploads')),
    queueRuns(traffic, webs, seededRandom(seed, 'runs')),
    ...[...gateways, ...gateways].map((gateway, at) =>
      sendCalls(traffic, gateway, at, seededRandom(seed, `calls ${at}`)),
    ),
  ]);
  await delay(1000);
  const settled = await settle();
  async function costs(team: string): Promise<Record<string, number>> {
    const answer = await fetch(`${webs[0]?.url}/api/v1/costs?team=${team}`, {
      headers: { authorization: `Bearer ${key}` },
    });
    return (await answer.json()).total;
  }
  const crashed = members.filter(({ crashes }) => crashes > 0).map(({ name }) => name);
  return [
    kills,
    { passed: crashed.length === 0, text: `Processes that ended by themselves: ${crashed.join(', ') || 'none'}` },
    settled,
    {
      passed: ledger.lines.size > 0,
      text: `Uploads: ${ledger.lines.size} lines; ${ledger.repeated_uploads} uploads had to be sent again`,
    },
    ...(await judgeTotals({ sql, ledger, trialCalls: provider.trialCalls(), costs })),
    ...memory,
  ];
}

const verdicts = await soak().finally(async () => {
  await Promise.all([...members.map((member) => member.stop('SIGTERM')), sql.end()]);
  await Promise.all([lease.release({ stopNow: true }), queue?.stop(), provider.close()]);
});
for (const { passed, text } of verdicts) console.log(`${passed === null ? 'skip' : passed ? 'ok  ' : 'FAIL'}  ${text}`);
const failed = verdicts.some(({ passed }) => passed === false);
console.log(
  `\n${seconds} s with seed ${seed}: ${failed ? `failed. The data folder and soak.log are in ${home}` : 'passed'}.`,
);
if (!failed) rmSync(scratch, { recursive: true, force: true });
process.exit(failed ? 1 : 0);
