import { expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { createKey } from '@/services/access/keys';
import { useTestDatabase } from '@/testing/database';
import { teamActor } from '@/testing/stored-captures';
import { ROUTES, routeRequest } from './router';

useTestDatabase();

const send = (method, path, headers = {}) => routeRequest(new Request(`http://127.0.0.1${path}`, { method, headers }));
async function signedIn() {
  const { key } = await createKey(LOCAL_ACTOR, { team: teamActor().team, role: 'member' });
  return { authorization: `Bearer ${key}` };
}

test('every path leads to its own route, and not to one with a parameter in that place', () => {
  const found = ROUTES.map(({ page }) => ROUTES.find(({ pattern }) => pattern.test(page))?.page);
  expect(found).toEqual(ROUTES.map(({ page }) => page));
});

test('a wrong method is 405 for anyone, and an unknown path is 404 only for those with a key', async () => {
  expect((await send('GET', '/api/v1/runs/reports')).status).toBe(405);
  expect((await send('GET', '/api/v1/openapi-json')).status).toBe(401);
  expect((await send('GET', '/api/v1/openapi-json', await signedIn())).status).toBe(404);
});

test('HEAD is answered as GET, and OPTIONS names the methods of the path', async () => {
  expect((await send('HEAD', '/api/v1/me', await signedIn())).status).toBe(200);
  expect((await send('OPTIONS', '/api/v1/runs')).headers.get('allow')).toBe('GET, HEAD, OPTIONS, POST');
  expect((await send('OPTIONS', '/v1/traces')).headers.get('allow')).toBe('OPTIONS, POST');
});

test('a parameter in the path is decoded once', async () => {
  const answer = await send('GET', '/api/v1/runs/a%2Fb%2520c', await signedIn());
  expect((await answer.json()).error.message).toContain('a/b%20c');
});
