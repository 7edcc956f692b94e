import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { openModel } from '@/services/runs/open-model';
import { questions } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { runCli } from '@/testing/run-cli';
import { AWS_KEYS, GOOGLE_TOKEN } from '@/testing/stand-ins/clouds';
import { STAND_IN_KEY } from '@/testing/stand-ins/stand-in';
import { type StandIns, startStandIns } from '@/testing/stand-ins/start-stand-ins';
import { tempFolder } from '@/testing/temp-folder';

const OPTIONS = { timeout_seconds: 30, max_retries: 0 };
const HELLO = { system: null, turns: [{ role: 'user' as const, text: 'Hello' }], tools: [] };
const CLAUDE = 'bedrock/eu.anthropic.claude-haiku-4-5-20251001-v1:0';
const NO_AWS_KEYS = { AWS_ACCESS_KEY_ID: '', AWS_SECRET_ACCESS_KEY: '' };

const database = useTestDatabase();
let standIns: StandIns;
const cleared = { ...process.env };

function setUp(env: object, providers: object = {}) {
  const SKILLGAUGE_WORKSPACE = tempFolder({ 'skillgauge.yaml': JSON.stringify({ providers }) });
  // In place, since a new `process.env` would break `vi.unstubAllEnvs` for the later files of this process.
  for (const name of Object.keys(process.env)) delete process.env[name];
  const entries = Object.entries({ ...cleared, ...standIns.env, ...env, SKILLGAUGE_WORKSPACE });
  Object.assign(process.env, Object.fromEntries(entries.filter(([, value]) => value !== undefined)));
}

beforeEach(async () => {
  standIns = await startStandIns();
});
afterEach(() => standIns.close());

const profile = `[work]\naws_access_key_id=${AWS_KEYS.AWS_ACCESS_KEY_ID}\naws_secret_access_key=${AWS_KEYS.AWS_SECRET_ACCESS_KEY}`;
const AWS_PROFILE = {
  ...NO_AWS_KEYS,
  AWS_PROFILE: 'work',
  AWS_SHARED_CREDENTIALS_FILE: join(tempFolder({ profile }), 'profile'),
};

it.each([
  ['a key', 'azure/quick', {}],
  ['an Entra token', 'azure/quick', { AZURE_OPENAI_API_KEY: '', AZURE_OPENAI_AD_TOKEN: 'eyJ.dummy.token' }],
  ['temporary keys', CLAUDE, { AWS_SESSION_TOKEN: 'dummy-session' }],
  ['an API key', CLAUDE, { ...NO_AWS_KEYS, AWS_BEARER_TOKEN_BEDROCK: STAND_IN_KEY }],
  ['a profile', CLAUDE, AWS_PROFILE],
  ['keys', 'bedrock/eu.amazon.nova-2-lite-v1:0', {}],
  ['default credentials', 'vertex/claude-haiku-4-5@20251001', {}],
  ['default credentials', 'vertex/gemini-3.8-flash', {}],
])('with %s, %s is called and counted, and no credential is recorded', async (_, model, env) => {
  setUp(env);
  const { failure, exchange, record } = await openModel(model, OPTIONS).call(HELLO);
  expect(failure).toBeNull();
  expect(exchange).toMatchObject({ provider: model.split('/')[0], usage: { input_tokens: 900, output_tokens: 100 } });
  expect(JSON.stringify(record)).not.toMatch(new RegExp(`dummy|${STAND_IN_KEY}|${GOOGLE_TOKEN}`));
});

it.each([
  [CLAUDE, NO_AWS_KEYS, 'No credentials for bedrock'],
  [CLAUDE, { AWS_SECRET_ACCESS_KEY: 'wrong' }, 'signature we calculated does not match'],
  [
    'vertex/gemini-3.8-flash',
    { GOOGLE_APPLICATION_CREDENTIALS: join(tempFolder(), 'none.json') },
    'No credentials for vertex',
  ],
])('%s with %j stops the run', async (model, env, message) => {
  setUp(env);
  const { failure } = await openModel(model, OPTIONS).call(HELLO);
  expect(failure).toEqual({ kind: 'fatal', message: expect.stringContaining(message) });
});

it.each([
  ['azure/quick', { AZURE_OPENAI_ENDPOINT: '' }, 'set AZURE_OPENAI_ENDPOINT'],
  ['azure/quick', { AZURE_OPENAI_API_KEY: '' }, 'set AZURE_OPENAI_API_KEY'],
  [CLAUDE, { AWS_REGION: '' }, 'set AWS_REGION'],
  ['vertex/gemini-3.8-flash', { GOOGLE_CLOUD_PROJECT: '' }, 'set GOOGLE_CLOUD_PROJECT'],
])('%s with %j says what it lacks before any call', (model, env, message) => {
  setUp(env);
  expect(() => openModel(model, OPTIONS)).toThrow(message);
});

it.each([
  [
    '/openai/deployments/quick/?api-version=2024-10-21',
    undefined,
    '/openai/deployments/quick/chat/completions?api-version=2024-10-21',
  ],
  ['/openai?api-version=2025-04-01-preview', 'openai-responses', '/openai/responses?api-version=2025-04-01-preview'],
  ['/openai/v1?api-version=preview', undefined, '/openai/v1/chat/completions?api-version=preview'],
])("puts the path before the query of Azure's %s", async (base, api, path) => {
  setUp({}, { work: { base_url: standIns.url + base, api, api_key_env: 'AZURE_OPENAI_API_KEY' } });
  const { failure, record } = await openModel('work/quick', OPTIONS).call(HELLO);
  expect([failure, record.request.url]).toEqual([null, standIns.url + path]);
});

const TOOLS = [{ name: 'weather', description: 'The weather', input_schema: { type: 'object' } }];

it.each([
  '/',
  '/?api-version=2024-10-21',
  '/openai/',
  '/openai?api-version=2024-10-21',
  '/openai/v1/',
  '/openai/v1?api-version=2025-04-01-preview',
  '/openai/v1/responses',
  '/openai/v1/chat/completions',
  '/openai/responses?api-version=2025-04-01-preview',
  '/openai/deployments/support',
  '/openai/deployments/support/chat/completions?api-version=2025-01-01-preview',
  '/api/projects/shop',
])("reaches a model with tools from Azure's address %s, in the variable or the settings", async (path) => {
  const base_url = standIns.url + path;
  setUp({ AZURE_OPENAI_ENDPOINT: base_url }, { work: { base_url, cloud: 'azure' } });
  for (const [model, served] of [
    ['work/support', 'gpt-5.6-terra'],
    ['azure/support', 'gpt-5.6-terra'],
    ['azure/quick', 'gpt-5.4-mini'],
  ]) {
    const { failure, exchange } = await openModel(model, OPTIONS).call({ ...HELLO, tools: TOOLS });
    expect([failure, exchange.reply.model]).toEqual([null, served]);
  }
});

it.each(['/', '/anthropic', '/anthropic/v1/messages'])("reaches Claude from Azure's address %s", async (path) => {
  setUp({ AZURE_OPENAI_ENDPOINT: standIns.url + path });
  const { failure, record } = await openModel('azure/claude-sonnet-5-5', OPTIONS).call(HELLO);
  expect([failure, record.request.url]).toEqual([null, `${standIns.url}/anthropic/v1/messages`]);
});

// A bundle can break the way in which these libraries load their parts, so this goes through the command.
it.each([
  [CLAUDE, AWS_PROFILE],
  ['vertex/gemini-3.8-flash', {}],
])('runs a benchmark on %s at its price', async (model, env) => {
  const cwd = tempFolder({ 'benchmark.yaml': JSON.stringify({ model, prompts: questions(1) }) });
  const options = { cwd, env: { ...standIns.env, ...env, DATABASE_URL: database.url } };
  const run = await runCli(['run', 'benchmark.yaml', '--json'], options);
  expect(run.json(), run.stderr).toMatchObject({ passed: true, total_tokens: 1000, cost_usd: expect.any(Number) });
});

const contents = [{ role: 'user', parts: [{ text: 'Hello' }] }];

it.each([
  ['azure/quick', 'openai-responses', '/v1/responses', { model: 'quick', input: [] }],
  ['gpt-6-luna', 'openai-responses', '/v1/responses', { model: 'gpt-6-luna', input: [] }],
  ['gemini-3.8-flash', 'gemini', '/v1beta/models/gemini-3.8-flash:generateContent', { contents }],
  ['vertex/gemini-3.8-flash', 'gemini', '/v1beta/models/gemini-3.8-flash:generateContent', { contents }],
  [
    'claude-haiku-5-5',
    'anthropic-messages',
    '/v1/messages?beta=true',
    { model: 'claude-haiku-5-5', max_tokens: 9, messages: [] },
  ],
])("signs a client's own request for %s, and sends it as it is", async (model, dialect, path, body) => {
  setUp({});
  const request = { dialect, path, headers: { 'anthropic-version': '2023-06-01' }, body, incidental: false };
  const { failure, response } = await openModel(model, OPTIONS).call(request);
  expect([failure, response?.status, standIns.served[0]?.body]).toEqual([null, 200, body]);
});
