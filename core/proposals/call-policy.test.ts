import { expect, test } from 'vitest';
import { httpArgumentsSchema, isReadOnlyRequest } from '@/core/tools/http-arguments';
import { kindOfCall } from './call-kind';
import { createCallPolicy } from './call-policy';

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
  [mutation('addNote(id: 9) { id } wipe'), false],
  [mutation('addNote: wipe'), false],
  [mutation('first: addNote(note: { text: "} wipe" }) { id text(max: 9) }'), true],
  [request('$API/v1/orders/2/notes', { body: '{"text": "delete it", "pinned": true}' }), true],
  [request('$API/v1/orders/2/notes?action=clear'), false],
  [request('$API/v1/orders/2/notes?delete_all=1'), false],
  [request('$API/v1/orders/2/notes', { body: '_method=DELETE' }), false],
  [request('$API/rpc', { body: '{"method": "list", "id": 7}' }), true],
  [request('$API/rpc', { body: '[{"method": "list"}, {"method": "erase"}]' }), false],
])('%j is let through: %s', (call, allowed) => {
  const policy = createCallPolicy([]);
  const list = request('$API/rpc', { body: '{"method": "list", "id": 1}' });
  policy.permit([request('$API/v1/orders/17/notes'), mutation('addNote(id: 1) { id }'), list].map(kindOfCall));
  expect(policy.refuse(call) === null).toBe(allowed);
  expect(policy.refused.size).toBe(allowed ? 0 : 1);
});

test.each([[true], [['http_request']], [['POST']], [['POST /orders']]])('allow_writes %j names a POST', (allowed) => {
  expect(createCallPolicy(allowed).refuse(request('/orders?action=add'))).toBeNull();
});

test.each([
  ['$API/search?query=mutation+testing', true],
  ['$API/graphql?query=mutation%7Bwipe%7D', false],
  ['$API/orders/2?_method=DELETE', false],
])('GET %s only reads: %s', (url, reads) => {
  expect(isReadOnlyRequest(httpArgumentsSchema.parse({ url }))).toBe(reads);
});
