import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { pg } from '@/db/client';
import { dropContent } from '@/services/erasure/drop-content';
import { corpusPath, describeCorpus } from '@/testing/corpus';
import { useTestDatabase } from '@/testing/database';
import { importPaths, totals } from '@/testing/imports';
import { teamActor } from '@/testing/stored-captures';
import { refreshSessions } from './refresh-sessions';

useTestDatabase();

async function signalsOf(actor) {
  await refreshSessions(actor);
  const rows = await pg()`select kind, count(*)::int from signals where team = ${actor.team} group by kind`;
  return Object.fromEntries(rows.map(({ kind, count }) => [kind, count]));
}

async function analysed(folder) {
  const actor = teamActor();
  await importPaths(actor, [corpusPath('sessions', folder)]);
  return { actor, signals: await signalsOf(actor) };
}

describeCorpus("a real team's sessions", () => {
  const expected = JSON.parse(readFileSync(corpusPath('sessions', 'expected.json'), 'utf8'));

  it('has the signals that were counted in the logs of Claude Code, and every call in one turn', async () => {
    const { actor, signals } = await analysed('claude-code');
    expect(signals).toMatchObject({
      interrupted: expected.interruptions,
      declined: expected.declined,
      compacted: expected.compactions,
      cache_expired: expected.idle_cache_misses,
    });
    const [{ reasons }] = await pg()`
      select count(*)::int as reasons from signals join capture_contents using (capture_id)
      where team = ${actor.team} and kind = 'declined' and event_texts->>event <> ''`;
    expect(reasons).toBe(expected.declined_with_words);

    const [sums] = await pg()`
      select sum(calls)::int as captures, sum(cost_pico)::float8 / 1e12 as usd from turns where team = ${actor.team}`;
    const total = await totals(actor);
    expect(sums.captures).toBe(total.captures);
    expect(sums.usd).toBeCloseTo(total.cost_usd, 6);

    const failing = await pg()`select id from captures where team = ${actor.team} and cause_id is not null`;
    await pg().begin((tx) =>
      dropContent(
        tx,
        actor.team,
        failing.map(({ id }) => id),
      ),
    );
    expect(signals.stuck).toBeGreaterThan(0);
    expect(await signalsOf(actor)).toEqual(signals);
  });

  it("puts Codex's sub-agents in the session that started them", async () => {
    const { actor, signals } = await analysed('codex');
    expect(signals).toMatchObject({ interrupted: 4 });
    const [{ agents }] = await pg()`
      select count(distinct agent)::int as agents from captures where team = ${actor.team} and session like '019ddb75-a272%'`;
    expect(agents).toBe(2);
  });
});
