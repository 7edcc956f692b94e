import { describe, expect, it } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { createKey } from '@/services/access/keys';
import { chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { routeRequest } from './router';

useTestDatabase();

async function get(query, team, role) {
  const { key } = await createKey(LOCAL_ACTOR, { team, role });
  const request = new Request(`http://127.0.0.1/api/v1/comparison?${query}`, {
    headers: { authorization: `Bearer ${key}` },
  });
  const response = await routeRequest(request);
  return [response.status, await response.json()];
}

describe('GET /api/v1/comparison', () => {
  it("answers those who may read the runs' team", async () => {
    await storedIds(teamActor('member', 'shop'), [chatRecord({ run: 'a' }), chatRecord({ run: 'b' })]);
    expect(await get('baseline=a&candidate=b&confirm=both', 'shop', 'viewer')).toMatchObject([
      200,
      { verdict: 'unchanged' },
    ]);
    expect(await get('baseline=a&candidate=b', 'shop', 'ingest')).toMatchObject([
      403,
      { error: { code: 'forbidden' } },
    ]);
    expect(await get('baseline=a&candidate=b', 'other', 'member')).toMatchObject([
      404,
      { error: { code: 'not_found' } },
    ]);
    expect(await get('baseline=a', 'shop', 'viewer')).toMatchObject([
      400,
      { error: { message: expect.stringContaining('candidate') } },
    ]);
  });
});
