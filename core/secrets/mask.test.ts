import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readCapture } from '@/core/captures/read-capture';
import { loadFixture } from '@/core/dialects/fixtures/load-fixture';
import { DIALECT_NAMES } from '@/core/records/capture';
import { withStreamsMasked } from '@/core/storage/mask-stream';
import { maskSecrets, maskUrl } from './mask';

// Put together here, so that secret scanners find no key in this file.
const BODY = 'a1B2c3D4e5'.repeat(4);
const PEM = (edge: string) => `-----${edge} RSA PRIVATE KEY-----`;
const KEYS = [
  ...[
    'sk-',
    'sk-ant-api03-',
    'sk-proj-',
    'sgk_',
    'xai-',
    'gsk_',
    'hf_',
    'ghp_',
    'github_pat_',
    'sk_live_',
    'xoxb-1',
    'ya29.',
  ].map((prefix) => prefix + BODY),
  `AIza${BODY.slice(5)}`,
  `AKIA${'A1B2'.repeat(4)}`,
  `eyJ${BODY}.eyJ${BODY}.${BODY}`,
  `${PEM('BEGIN')}\n${BODY}\n${BODY}==\n${PEM('END')}`,
];

function nested(value: unknown, depth: number): string {
  return depth === 0 ? JSON.stringify(value) : JSON.stringify({ inner: nested(value, depth - 1) });
}

function unnested(text: string, depth: number): unknown {
  return depth === 0 ? JSON.parse(text) : unnested(JSON.parse(text).inner, depth - 1);
}

describe('maskSecrets', () => {
  it.each(KEYS.map((key, index) => [index, key] as const))(
    'masks key %d beside escapes, at any depth of JSON',
    (_, key) => {
      for (const depth of [0, 1, 2]) {
        const masked = maskSecrets(nested(`one\n${key}\n"${key}"\u0001${key}\\`, depth));
        expect(unnested(masked, depth)).toBe('one\n[REDACTED]\n"[REDACTED]"\u0001[REDACTED]\\');
      }
    },
  );

  it.each([
    'curl -H "Authorization: Bearer #" x',
    'Authorization: Basic #',
    'postgres://app:#@db/shop',
    'https://example.com/a?b=1&key=#&c=2',
    'export AWS_SECRET_ACCESS_KEY=#\n',
    'x-api-key: #',
    "password = '#'",
    '{"authorization_token": "#"}',
  ])('masks the secret in %j', (template) => {
    expect(maskSecrets(template.replace('#', BODY))).toBe(template.replace('#', '[REDACTED]'));
    expect(JSON.parse(maskSecrets(JSON.stringify(template.replace('#', BODY))))).toBe(
      template.replace('#', '[REDACTED]'),
    );
  });

  it('masks a private key that was cut off, and a password with quotes in it', () => {
    expect(maskSecrets(`${PEM('BEGIN')}\n${BODY}\n${BODY}\n… cut`)).toBe('[REDACTED]\n… cut');
    expect(unnested(maskSecrets(nested({ password: 'a"b\\', next: 1 }, 1)), 1)).toEqual({
      password: '[REDACTED]',
      next: 1,
    });
  });

  it.each([
    'a task-management-system-for-2026 and sk-learn-compatible-estimators',
    'the bearer of responsibilities; Bearer authentication',
    'api_key = os.environ["KEY"]; access_token = base64.b64decode(x)',
    '{"authorization":"Bearer $API_KEY","api_key":"<your key>","password":{"type":"string"}}',
    `{"token":"Hello","next_page_token":"${BODY}","max_tokens":100,"key":"${BODY}"}`,
    'https://example.com:8080/a@b?key=name',
  ])('leaves %j alone', (text) => {
    expect(maskSecrets(text)).toBe(text);
  });

  it.each(['base64', 'base64url'] as const)('leaves %s data alone', (encoding) => {
    const data = createHash('shake256', { outputLength: 3_000_000 }).update('seed').digest(encoding);
    expect(maskSecrets(data) === data).toBe(true);
  });

  it('keeps any JSON valid, and changes nothing the second time', () => {
    const piece = fc.constantFrom(
      ...KEYS,
      BODY,
      `pm_${BODY}`,
      PEM('BEGIN'),
      '"',
      '\\',
      '\n',
      ' ',
      ':',
      '=',
      '@',
      '://',
      '?key=',
      'Bearer ',
      'password',
      '"api_key":"',
    );
    const text = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(''));
    const value = fc.dictionary(fc.oneof(text, fc.constant('password')), fc.oneof(text, fc.double()), { maxKeys: 3 });
    fc.assert(
      fc.property(value, fc.nat(2), (drawn, depth) => {
        const masked = maskSecrets(nested(drawn, depth));
        expect(unnested(masked, depth)).toBeTypeOf('object');
        expect(maskSecrets(masked)).toBe(masked);
      }),
      { seed: 1, numRuns: 3000 },
    );
  });
});

it("masks a URL's key whatever it looks like", () => {
  expect(maskUrl('/v1beta/models?alt=sse&key=abc')).toBe('/v1beta/models?alt=sse&key=[REDACTED]');
});

describe('withStreamsMasked', () => {
  it.each(DIALECT_NAMES)('masks a key split across the deltas of %s', (dialect) => {
    const { request, stream } = loadFixture(dialect);
    const clean = { request, response: stream };
    expect(withStreamsMasked(clean)).toBe(clean);

    const withKey = (start: string, end: string) => ({
      request,
      response: stream.replaceAll('Let me ', `Use ${start}`).replaceAll('check.', end),
    });
    const masked = withStreamsMasked({ calls: [withKey('sk-a1B2', BODY)] });
    expect(JSON.stringify(masked)).not.toContain('a1B2');
    expect(readCapture(masked)).toEqual(readCapture({ calls: [withKey('[RED', 'ACTED]')] }));
  });

  it('masks a key split across fragments of tool arguments', () => {
    const response = loadFixture('openai-chat')
      .stream.replace('{\\"sku\\":', '[\\"s')
      .replace('\\"K-1\\"}', `k-${BODY}\\"]`);
    expect(readCapture(withStreamsMasked({ request: {}, response })).tool_calls[0]?.arguments).toEqual(['[REDACTED]']);
  });

  it.each([
    ['Anthropic', (blocks) => ({ type: 'message', content: blocks })],
    ['Gemini', (parts) => JSON.stringify({ candidates: [{ content: { parts } }] })],
    ['Responses', (blocks) => ({ output: blocks.map((block) => ({ type: 'message', content: [block] })) })],
  ])('masks a key split across the text blocks of a reply from %s', (_, replyOf) => {
    const recordOf = (...texts) => ({ request: {}, response: replyOf(texts.map((text) => ({ type: 'text', text }))) });
    const masked = withStreamsMasked(recordOf('Use sk-a1B2', `${BODY} now`));
    expect(JSON.stringify(masked)).not.toContain(BODY);
    expect(readCapture(masked).text).toBe('Use [REDACTED] now');
    const clean = recordOf('Use ', 'no key');
    expect(withStreamsMasked(clean)).toBe(clean);
  });

  it('masks a key in Responses deltas that the final event does not repeat', () => {
    const events = [
      ...['sk-a1B2', BODY].map((delta) => ({ type: 'response.output_text.delta', output_index: 0, delta })),
      { type: 'response.completed', response: { output: [{ type: 'message', content: [{ text: 'Done.' }] }] } },
    ];
    const masked = withStreamsMasked({
      request: {},
      response: events.map((e) => `data: ${JSON.stringify(e)}\n\n`).join(''),
    });
    expect(JSON.stringify(masked)).not.toContain(BODY);
    expect(readCapture(masked).text).toBe('Done.');
  });

  it('keeps only harmless headers', () => {
    const headers = { 'Content-Type': 'text/plain', Cookie: 'a=b', 'x-custom-auth': 'c' };
    const kept = { 'Content-Type': 'text/plain' };
    expect(withStreamsMasked({ request: { url: '/a?key=b', headers }, response: { status: 200, headers } })).toEqual({
      request: { url: '/a?key=[REDACTED]', headers: kept },
      response: { status: 200, headers: kept },
    });
  });
});
