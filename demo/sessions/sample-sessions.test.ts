import { expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { DAY_MS } from '@/core/time/time';
import { pg } from '@/db/client';
import { refreshSessions } from '@/services/captures/analysis/refresh-sessions';
import { storeCaptures } from '@/services/captures/store-captures';
import { getFindings } from '@/services/context/get-findings';
import { useTestDatabase } from '@/testing/database';
import { sampleSessions } from './sample-sessions';

const now = Date.parse('2026-07-15T14:00:00Z');
const records = sampleSessions(now);

useTestDatabase();

test('the seed decides every record, and all are of the last four weeks', () => {
  expect(sampleSessions(now)).toEqual(records);
  expect(sampleSessions(now, 2)).not.toEqual(records);
  const ages = records.map(({ timestamp = '' }) => now - Date.parse(timestamp));
  expect(Math.min(...ages)).toBeGreaterThan(0);
  expect(Math.max(...ages)).toBeLessThan(28 * DAY_MS);
});

test("both clients' logs give titles, sub-agents, skill loads and signals", async () => {
  await storeCaptures(LOCAL_ACTOR, records);
  await refreshSessions(LOCAL_ACTOR);
  const byClient = await pg()`
    select origin, count(agent)::int as delegated, array_agg(distinct skill) filter (where skill is not null) as skills,
      count(distinct session) filter (where events @> '[{"type": "title"}]') = count(distinct session) as titled
    from captures left join (select capture_id, skill from skill_loads) as loads on capture_id = id group by 1 order by 1`;
  expect(byClient).toMatchObject(
    ['claude-code', 'codex'].map((origin) => ({ origin, skills: ['open-pr', 'seed-database'], titled: true })),
  );
  for (const { delegated } of byClient) expect(delegated).toBeGreaterThan(0);
  const kinds = await pg()`select distinct kind from signals order by 1`.values();
  expect(kinds.flat()).toEqual(['cache_expired', 'compacted', 'declined', 'interrupted', 'stuck']);
  expect((await getFindings(LOCAL_ACTOR)).items).toContainEqual(
    expect.objectContaining({ kind: 'oversized_result', name: 'mcp__logs__fetch' }),
  );
});
