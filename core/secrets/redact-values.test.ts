// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is how a benchmark's variables are written.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createRedactor } from './redact-values';

const redactorOf = (values) => createRedactor(Object.entries(values).map(([name, value]) => ({ name, value })));
const base64 = (text) => Buffer.from(text).toString('base64');

it('finds a value however it was encoded, and leaves its own marks alone', () => {
  const character = fc.constantFrom(...'abcXYZ019/+=&%"\\<é字😀 \n$.');
  const secret = fc.string({ unit: character, minLength: 8 }).map((middle) => `k${middle}k`);
  fc.assert(
    fc.property(secret, (value) => {
      const redact = redactorOf({ KEY: value });
      const json = JSON.stringify(value).slice(1, -1);
      const forms = [
        value,
        encodeURIComponent(value),
        encodeURIComponent(encodeURIComponent(value)),
        encodeURI(value),
        new URLSearchParams({ a: value }).toString().slice(2),
        json,
        json
          .replaceAll('/', '\\/')
          .replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
        JSON.stringify(json).slice(1, -1),
        value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&#34;'),
        base64(value),
        Buffer.from(value).toString('base64url'),
        Buffer.from(value).toString('hex'),
      ];
      for (const form of forms) expect(redact(redact(`got ${form}!`))).toBe('got ${KEY}!');
      for (const user of ['a:', 'ab:', 'abc:'])
        expect(redact(base64(`${user}${value}:x`))).toMatch(/^.{2,7}\$\{KEY\}.{0,6}$/);
    }),
    { seed: 1, numRuns: 100 },
  );
});

it('prefers the longest value, so that a link can be followed', () => {
  const redact = redactorOf({ SITE: 'https://example.com', API: 'https://example.com/api' });
  expect(redact('next: https://example.com/api?page=2')).toBe('next: ${API}?page=2');
});

it('finds the credentials within a value', () => {
  const redact = redactorOf({ AUTH: 'Bearer token-1234', URL: 'https://me:pass%40word@example.com/?key=key-5678' });
  expect(redact('token-1234 pass@word key-5678')).toBe('[part of AUTH] [part of URL] [part of URL]');
});

it('does not garble ordinary words for a short value', () => {
  expect(redactorOf({ STAGE: 'prod', PAGE: '1' })('1 product in prod')).toBe('1 product in ${STAGE}');
});

it('leaves the status line of a result alone', () => {
  expect(redactorOf({ PROTOCOL: 'http' })('HTTP 200\nhttp')).toBe('HTTP 200\n${PROTOCOL}');
});

it('copes with a value as long as a private key, and with one made of backslashes', () => {
  const key = base64(Buffer.from(Array.from({ length: 6000 }, (_, index) => (index * index) % 251)));
  expect(redactorOf({ KEY: key })(`<${key}>`)).toBe('<${KEY}>');
  expect(redactorOf({ KEY: `${'\\'.repeat(40)}x` })('\\'.repeat(200))).toBe('\\'.repeat(200));
});
