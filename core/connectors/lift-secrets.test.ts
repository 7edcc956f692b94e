// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is how a connector names a variable.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Connector } from './connector';
import { liftInto, liftSecrets } from './lift-secrets';
import { resolveConnector } from './resolve-connector';

const PLACES: ((secret: string) => Connector)[] = [
  (secret) => ({ command: 'desk', env: { DESK_TOKEN: secret } }),
  (secret) => ({ command: 'desk', env: { ANYTHING: secret } }),
  (secret) => ({ command: 'desk', env: { HEADERS: `{"Authorization": "Bearer ${secret}"}` } }),
  (secret) => ({ command: 'desk', env: { DB: `postgres://app:${secret}@db/shop` } }),
  (secret) => ({ command: 'desk', args: ['--api-key', secret] }),
  (secret) => ({ command: 'desk', args: [`--accessToken=${secret}`] }),
  (secret) => ({ command: 'desk', args: [secret] }),
  (secret) => ({ command: 'docker', args: ['run', '-e', `GITHUB_PAT=${secret}`] }),
  (secret) => ({ command: 'relay', args: ['--header', `Authorization: Bearer ${secret}`] }),
  (secret) => ({ command: 'sh', args: ['-c', `DEBUG=1 desk --token ${secret} --port 1`] }),
  (secret) => ({ url: `https://example.com/mcp?region=eu&key=${secret}` }),
  (secret) => ({ url: `https://${secret}@example.com/mcp` }),
  (secret) => ({ url: `https://example.com/s/${secret}/mcp` }),
  (secret) => ({ url: 'https://example.com', headers: { Authorization: `Bearer ${secret}` } }),
  (secret) => ({ url: 'https://example.com', headers: { 'x-anything': secret } }),
];

test('a secret leaves the connector wherever it stands, and its variable puts it back', () => {
  const secrets = fc.stringMatching(/^k7[A-Za-z0-9]{22,40}$/);
  fc.assert(
    fc.property(secrets, fc.constantFrom(...PLACES), (secret, place) => {
      const values = new Map<string, string>();
      const lifted = liftSecrets('desk', place(secret), liftInto(values));
      expect(JSON.stringify(lifted)).not.toContain(secret);
      const { endpoint } = resolveConnector(lifted, Object.fromEntries(values));
      expect(endpoint).toEqual(resolveConnector(place(secret), {}).endpoint);
    }),
    { seed: 7, numRuns: 300 },
  );
});

test.each([
  [{ PGPASS: 'hunter' }, { PGPASS: '${PGPASS}' }],
  [{ ID: '550e8400-e29b-41d4-a716-446655440000' }, { ID: '${ID}' }],
  [{ DB: 'Server=db;Password=two words;' }, { DB: '${DB}' }],
  [{ PASSWORD: 'hunter' }, { PASSWORD: '${PASSWORD}' }],
  [{ PASSWORD: 'pa$Sword' }, { PASSWORD: '${PASSWORD}' }],
  [{ TOKEN: '${DESK_TOKEN:-hunter}' }, { TOKEN: '${DESK_TOKEN}' }],
  [{ DB: 'postgres://token:hunter@db/shop' }, { DB: 'postgres://token:${DESK_PASSWORD}@db/shop' }],
])('a plain word counts as a secret by its place: %j', (env, expected) => {
  expect(liftSecrets('desk', { command: 'desk', env }, liftInto(new Map())).env).toEqual(expected);
});

test('settings, paths and references stay as they are', () => {
  const connector = {
    command: 'npx',
    args: [
      '-y',
      '@scope/server-filesystem@2026.8.31',
      '--key-file',
      'id.pem',
      '--no-auth',
      '--port',
      '80',
      '--token=${T}',
    ],
    env: { MAX_TOKENS: '4096', AUTHOR: 'Kim', USE_AUTH: 'true', KEY: '${A}:${B}', DB: 'postgres://app:${PASSWORD}@db' },
  };
  expect(liftSecrets('desk', connector, liftInto(new Map()))).toEqual(connector);
});

test('two secrets never share a variable', () => {
  const lift = liftInto(new Map());
  expect([lift('KEY', 'one'), lift('KEY', 'two'), lift('KEY', 'one')]).toEqual(['KEY', 'KEY_2', 'KEY']);
});
