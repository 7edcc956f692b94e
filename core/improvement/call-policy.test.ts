import { expect, test } from 'vitest';
import { createCallPolicy, kindOfCall } from './call-policy';

const request = (url: string, rest: object = {}) => ({
  name: 'http_request',
  arguments: { method: 'POST', url, ...rest },
  read_only: false,
});
const mutation = (fields: string) =>
  request('$API/graphql', { body: JSON.stringify({ query: `mutation { ${fields} }` }) });

test.each([
  [request('$API/v1/orders/ORD-2/notes?draft=1'), true],
  [mutation('addNote(id: 9) { id }'), true],
  [{ name: 'delete_file', arguments: {}, read_only: true }, true],
  [{ name: 'delete_file', arguments: {}, read_only: false }, false],
  [request('$API/v1/orders/2/cancel'), false],
  [request('$API/v2/orders/2/notes'), false],
  [request('$API/v1/orders/2/notes', { method: 'DELETE' }), false],
  [request('$API/v1/orders/2/notes', { headers: { 'X-HTTP-Method-Override': 'DELETE' } }), false],
  [mutation('addNote(id: 9) { id } wipe(all: true)'), false],
])('%j is let through: %s', (call, allowed) => {
  const policy = createCallPolicy([]);
  policy.permit([request('$API/v1/orders/17/notes'), mutation('addNote(id: 1) { id }')].map(kindOfCall));
  expect(policy.refuse(call) === null).toBe(allowed);
  expect(policy.refused.size).toBe(allowed ? 0 : 1);
});

test.each([[true], [['http_request']], [['POST']]])('allow_writes %j names a POST', (allowed) => {
  expect(createCallPolicy(allowed).refuse(request('$API/orders'))).toBeNull();
});
