import type { IncomingMessage } from 'node:http';
import { afterEach, expect, test } from 'vitest';
import { guardRequest } from './guard-request';

const requestOf = (line: string, headers: object) => {
  const [method, url] = line.split(' ');
  return { method, url, headers: { host: '127.0.0.1:4700', ...headers } } as IncomingMessage;
};
const passes = (line: string, headers: object, listensOn = '127.0.0.1') =>
  guardRequest(requestOf(line, headers), listensOn) === null;

afterEach(() => delete process.env.SKILLGAUGE_URL);

test.each([
  ['localhost:4700', true, true],
  ['[::1]:4700', true, true],
  ['192.0.2.7:4700', false, true],
  ['[2001:db8::7]', false, true],
  ['web:4700', false, true],
  ['Laptop.local', false, true],
  ['rebound.example', false, false],
  ['127.0.0.1.rebound.example', false, false],
  ['localhost.rebound.example.', false, false],
  ['', false, false],
])('a page under the name %j: %s on loopback, %s on every address', (host, onLoopback, onAll) => {
  expect([passes('GET /', { host }), passes('GET /', { host }, '0.0.0.0')]).toEqual([onLoopback, onAll]);
});

test('on every address, keys and health checks work under any name, and cookies and forms do not', () => {
  const headers = {
    host: 'rebound.example',
    origin: 'http://rebound.example',
    cookie: 'a=b',
    authorization: 'Bearer k',
  };
  for (const line of ['GET /api/health', 'POST /api/v1/captures', 'POST /v1/traces', 'GET /metrics']) {
    const request = requestOf(line, headers);
    expect(guardRequest(request, '0.0.0.0')).toBeNull();
    expect(request.headers).toEqual({ ...headers, cookie: undefined });
  }
  for (const path of ['/sign-in', '/api/../sign-in', '/api/%2e%2e/sign-in', '/api\\..\\sign-in', '//x/api/'])
    expect(passes(`POST ${path}`, headers, '0.0.0.0'), path).toBe(false);
});

test('a form or an action needs our own origin', () => {
  for (const origin of [undefined, 'null', 'http://127.0.0.1:4701', 'https://elsewhere.example'])
    expect(passes('POST /sign-in', { origin })).toBe(false);
  expect(passes('POST /sign-in', { origin: 'http://127.0.0.1:4700' })).toBe(true);
});

test('behind a proxy that rewrites Host, the public address is ours', () => {
  process.env.SKILLGAUGE_URL = 'https://gauge.example';
  expect(passes('GET /', { host: 'gauge.example' })).toBe(true);
  const request = requestOf('POST /runs', { origin: 'https://gauge.example' });
  expect(guardRequest(request, '127.0.0.1')).toBeNull();
  expect(request.headers['x-forwarded-host']).toBe('gauge.example');
});

test.each(['cross-site', 'same-site'])('a %s page may only link here', (site) => {
  const from = (dest: string) => ({ 'sec-fetch-site': site, 'sec-fetch-dest': dest });
  expect(passes('GET /sign-in/link?token=a', from('document'))).toBe(true);
  for (const dest of ['image', 'script', 'iframe', 'empty'])
    expect(passes('GET /sign-in/link?token=a', from(dest))).toBe(false);
  expect(passes('POST /api/v1/captures', from('document'))).toBe(false);
});
