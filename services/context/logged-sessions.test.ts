import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sum } from '@/core/arithmetic';
import { spentOnFindings } from '@/core/context/findings/finding';
import { tokensByKind, tokensOf } from '@/core/context/kinds';
import { DAY_MS } from '@/core/time/time';
import { pg } from '@/db/client';
import { explainSession } from '@/services/costs/explain-session';
import { mostExpensiveSessions } from '@/services/costs/most-expensive-sessions';
import { agentTraffic, OWN_TOOLS, prose, sampleServer } from '@/testing/agent-traffic';
import { corpusPath, describeCorpus } from '@/testing/corpus';
import { useTestDatabase } from '@/testing/database';
import { importPaths } from '@/testing/imports';
import { loggedSession } from '@/testing/logged-session';
import { details, storedIds, teamActor } from '@/testing/stored-captures';
import { audit, near, stored } from './fixtures/audit';
import { getFindings } from './get-findings';
import { getSessionContext } from './get-session-context';
import { sampleSessions } from './logged-calls';

useTestDatabase();

const start = Date.UTC(2026, 4, 4);
/** The model's prices, in dollars a token. */
const [READ, WRITE, WRITE_1H] = [0.5e-6, 6.25e-6, 10e-6];
const calls = (count) => Array.from({ length: count }, () => ({}));
const runs = (command, tokens) => ({ tool: ['Bash', { command }, tokens] });
const ofKind = (items, kind) => items.filter((item) => item.kind === kind);

test("a logged call's context has the history of its own agent, on its sheet and on its session's page", async () => {
  const actor = teamActor();
  const main = loggedSession({ session: 'a', start }, [runs('make', 8000), ...calls(3)]);
  const helper = loggedSession({ session: 'a', start: start + 1000, agent: 'helper', opening: 5000 }, calls(3));
  const captures = await details(await storedIds(actor, [...main, ...helper]));
  expect(captures[3].context.filter(({ kind }) => kind === 'tool_result')).toMatchObject([
    { name: 'Bash', tokens: near(8000, 0.02) },
    { name: 'Grep', tokens: near(1000) },
  ]);
  expect(tokensByKind(captures[6].context)).toMatchObject({ tool_result: near(1000), unrecorded: near(5000, 0.01) });
  const { turns } = await getSessionContext(actor, { session: 'a' });
  for (const { id, context, input_tokens } of captures) {
    expect(tokensOf(context)).toBe(input_tokens);
    expect(turns.find(({ capture }) => capture === id).context).toEqual(tokensByKind(context));
  }
});

test("a large result costs one write and then a read for each call, and a client's tools and reminders raise nothing", async () => {
  const turns = [runs('go test -v ./...', 6000), { tool: ['TaskOutput', {}, 9000] }, ...calls(9)];
  const items = await audit(['a', 'b', 'c'].flatMap((session) => loggedSession({ session, start }, turns)));
  expect(items).toMatchObject([
    { kind: 'oversized_result', name: 'go test', calls: 30, spent_usd: near(3 * 6000 * (WRITE + 9 * READ), 0.02) },
  ]);
});

test('large files share one finding, which names the one that was carried most', async () => {
  const reads = (file_path, tokens) => ({ tool: ['Read', { file_path }, tokens] });
  const turns = (root) => [reads(`${root}/src/a.go`, 4000), reads(`${root}/src/b.go`, 9000), ...calls(4)];
  const items = await audit(
    ['x', 'y', 'z'].flatMap((session) => loggedSession({ session, start }, turns(`/${session}`))),
  );
  expect(items).toMatchObject([
    {
      name: 'src/b.go and 1 more file',
      parts: [
        { name: 'src/b.go', tokens: near((9000 * 4) / 5, 0.02) },
        { name: 'src/a.go', tokens: near(4000, 0.02) },
      ],
    },
  ]);
});

test("through the gateway too, a coding client's own tools and reminders raise nothing, but its servers do", async () => {
  const idle = sampleServer('calendar', 8);
  const own = sampleServer('own', 8).map((tool, index) => ({ ...tool, name: `Builtin${index}` }));
  const habits = {
    tools: [...OWN_TOOLS, ...idle, ...own],
    result: ({ turn }) => `${prose(turn, 300)}\n<system-reminder>${prose(5, 1500)}</system-reminder>`,
    turns: 4,
    days: 2,
  };
  expect(await audit(agentTraffic(habits))).toHaveLength(3);
  const system = () => "You are Claude Code, Anthropic's official CLI for Claude.";
  expect(await audit(agentTraffic({ ...habits, system }))).toMatchObject([{ name: 'calendar' }]);
});

describe('expired caches', () => {
  const paused = (minutes) => [{}, { minutes, cold: true }, {}];

  test('cost what a read would have saved, with advice for each kind of cache', async () => {
    const items = await audit([
      ...loggedSession({ session: 'short', start }, paused(20)),
      ...loggedSession({ session: 'long', start, hour: true }, paused(200)),
      ...loggedSession({ session: 'warm', start, hour: true }, [{}, { minutes: 20 }]),
    ]);
    expect(items).toMatchObject([
      {
        kind: 'cache_expiry',
        tokens: 20_000,
        spent_usd: expect.closeTo(20_000 * (WRITE_1H - READ), 9),
        next_step: expect.stringContaining('already use the one-hour cache'),
        sessions: [{ session: 'long' }],
      },
      {
        spent_usd: expect.closeTo(20_000 * (WRITE - READ), 9),
        next_step: expect.stringContaining('Turn on the one-hour'),
      },
    ]);
  });

  test('are not put down to a short cache where an hour would not have helped', async () => {
    const [{ next_step }] = await audit(loggedSession({ session: 'a', start }, paused(600)));
    expect(next_step).toContain('outlast any cache');
  });

  test('of months ago save by the last 30 days of that history, until new traffic comes', async () => {
    const actor = await stored(loggedSession({ session: 'a', start }, paused(20)));
    const old = await getFindings(actor);
    expect(old).toMatchObject({ recent_until: '2026-05-04', items: [{ cost_usd: old.items[0].spent_usd }] });
    expect((await getFindings(actor, { from: '2026-05-05' })).items).toEqual([]);
    await storedIds(actor, loggedSession({ session: 'b', start: Date.now() - DAY_MS }, calls(2)));
    expect(await getFindings(actor)).toMatchObject({ recent_until: null, items: [{ cost_usd: 0 }] });
  });
});

describe('a long history', () => {
  test('costs its tokens past the limit, and one long prompt is none', async () => {
    const items = await audit([
      ...loggedSession({ session: 'a', start, opening: 128_000 }, calls(4)),
      ...loggedSession({ session: 'b', start, opening: 190_000 }, calls(1)),
    ]);
    expect(items).toMatchObject([{ kind: 'long_context', calls: 3, spent_usd: expect.closeTo(6 * 520 * READ, 9) }]);
  });

  test('includes the higher price of a long prompt', async () => {
    const model = 'claude-sonnet-4-5';
    const records = loggedSession({ session: 'a', start: Date.UTC(2026, 0, 5), model, opening: 250_000 }, calls(3));
    const [{ spent_usd, summary }] = await audit(records.slice(1));
    const paid = (250_000 + 250_520) * 0.6e-6 + 2 * 520 * 7.5e-6;
    expect(spent_usd).toBeCloseTo(paid - 2 * (127_480 * 0.3e-6 + 520 * 3.75e-6), 9);
    expect(summary).toContain('Higher prices for long prompts');
  });
});

describe('a session with every kind of waste', () => {
  const cold = { minutes: 30, cold: true };
  const turns = [runs('git log', 90_000), runs('git log', 60_000), runs('git log', 50_000), cold, {}, cold, {}];
  const records = [
    ...loggedSession({ session: 'a', start, opening: 1000 }, turns),
    ...loggedSession({ session: 'a', start, agent: 'helper' }, calls(2)),
  ];

  test('has no dollar in two findings', async () => {
    const { items, spent_usd } = await getFindings(await stored(records));
    expect(items.map(({ kind }) => kind).sort()).toEqual(['cache_expiry', 'long_context', 'oversized_result']);
    const prompts = records
      .slice(0, turns.length)
      .map(({ usage }) => usage.cache_read_tokens * READ + usage.cache_write_tokens * WRITE);
    // The three results are nearly all of every prompt, so the findings come close to the bill and stay under it.
    expect(spentOnFindings(items)).toBeGreaterThan(0.95 * sum(prompts));
    expect(spentOnFindings(items)).toBeLessThan(Math.min(sum(prompts), spent_usd));
  });

  test('shows what its counts tell where only usage is kept', async () => {
    const actor = teamActor();
    await pg()`insert into teams (name, keep_content) values (${actor.team}, false)`;
    await storedIds(actor, records);
    expect((await getFindings(actor)).items.map(({ kind }) => kind)).toEqual(['cache_expiry', 'long_context']);
    const { cost } = await getSessionContext(actor, { session: 'a' });
    expect(cost.summary).toContain('90,000 tokens for 6 calls');
  });

  test('says why, in reasons that add up to its cost, to its own team alone', async () => {
    const actor = await stored(records);
    const query = { session: 'a', team: actor.team };
    const { cost_usd, reasons, summary } = await explainSession(actor, query);
    expect(reasons.map(({ kind }) => kind)).toEqual([
      'cache_expiry',
      'large_input',
      'long_context',
      'sub_agents',
      'output',
      'input',
    ]);
    expect(sum(reasons.map((reason) => reason.cost_usd))).toBeCloseTo(cost_usd, 9);
    expect(summary).toMatch(/^The cache expired during 2 pauses.*90,000 tokens from git log for 6 calls/);
    expect((await mostExpensiveSessions(actor, {})).items).toMatchObject([
      { cost_usd: expect.closeTo(cost_usd, 9), why: summary, title: expect.any(String) },
    ]);
    expect(await explainSession(teamActor(), query)).toEqual({ cost_usd: null, reasons: [], summary: '' });
  });
});

test('a sample of sessions has the largest for certain, and stands for all', () => {
  const sizes = fc.sample(fc.noBias(fc.integer({ min: 1, max: 100 })), { seed: 1, numRuns: 2000 });
  const all = [...sizes, 5000].map((size, index) => ({ session: `s${index}`, calls: size, input_tokens: size * size }));
  const weights = sampleSessions(all, 30_000);
  expect(weights.size).toBeLessThan(600);
  expect(weights.get('s2000')).toBe(1);
  const tokens = (weightOf) => sum(all.slice(0, -1).map((each) => each.input_tokens * weightOf(each)));
  expect(tokens(({ session }) => weights.get(session) ?? 0)).toEqual(near(tokens(() => 1)));
});

describeCorpus("in a real team's sessions", () => {
  test('the history is accounted for, the expired caches are those of the signals, and no client is blamed', async () => {
    const actor = teamActor();
    await importPaths(actor, [corpusPath('sessions', 'claude-code')]);
    const { items, input_tokens } = await getFindings(actor);
    const [{ usd, tokens }] = await pg()`
      select (select sum(cost_pico)::float8 / 1e12 from signals where team = ${actor.team} and kind = 'cache_expired') as usd,
        (select sum(input_tokens)::float8 from captures where team = ${actor.team}) as tokens`;
    expect(spentOnFindings(ofKind(items, 'cache_expiry'))).toBeCloseTo(usd, 9);
    expect(sum(Object.values(input_tokens))).toEqual(near(tokens, 1e-5));
    expect(input_tokens.unrecorded / tokens).toBeLessThan(0.5);
    expect(items.filter(({ name }) => /^(?:Read|Bash|Task\w*|Grep)$|^</.test(name))).toEqual([]);
  }, 120_000);
});
