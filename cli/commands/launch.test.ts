// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is how a connector names a variable.
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { readJsonc, readToml } from '@/core/connectors/config-text';
import { listCaptures } from '@/services/captures/list-captures';
import { useTestDatabase } from '@/testing/database';
import { runCli, startCli } from '@/testing/run-cli';
import { tempFolder } from '@/testing/temp-folder';
import { toolLoop } from '@/testing/tool-loop-replies';
import { startUpstream } from '@/testing/upstream';

const database = useTestDatabase();
const GEMINI_SETTINGS = readFileSync(packagePath('core/connectors/fixtures/gemini.json'), 'utf8');

/** A workspace, and a PATH that holds only Node and a stand-in for this client. */
async function setUp(client: string) {
  const upstream = await startUpstream();
  upstream.answer = toolLoop('anthropic-messages', false);
  onTestFinished(upstream.close);
  const PATH = tempFolder({ [client]: readFileSync(packagePath('cli/commands/fixtures/stand-in-client.cjs')) });
  chmodSync(join(PATH, client), 0o755);
  symlinkSync(process.execPath, join(PATH, 'node'));
  const connectors = {
    desk: { command: 'node', args: ['desk.js'], env: ['DESK_TOKEN'] },
    tracker: { url: upstream.url, headers: { 'x-api-key': 'Key $DESK_TOKEN', Authorization: 'Bearer secret-typed' } },
    keyless: { command: 'node', env: ['UNSET_KEY'] },
  };
  const cwd = tempFolder({
    'skillgauge.yaml': JSON.stringify({
      providers: { anthropic: { base_url: upstream.url }, bedrock: { base_url: upstream.url } },
      connectors,
    }),
  });
  const HOME = tempFolder({ '.gemini/settings.json': GEMINI_SETTINGS });
  return { cwd, home: tempFolder(), env: { PATH, HOME, DATABASE_URL: database.url, DESK_TOKEN: 'secret-set' } };
}

test('Claude Code gets a gateway of its own and a private config that names its secrets', async () => {
  const launched = await runCli(
    ['launch', 'claude', '--project', 'shop', '--', '-p', 'Hi', '--json'],
    await setUp('claude'),
  );
  const { args, env, config } = launched.json();
  expect(launched.code).toBe(3);
  expect(args).toEqual(['--mcp-config', config.file, '-p', 'Hi', '--json']);
  expect(env).toMatchObject({ ENABLE_TOOL_SEARCH: 'true', SKILLGAUGE_MCP_TRACKER_TOKEN: 'secret-typed' });
  expect(JSON.parse(config.text).mcpServers).toEqual({
    desk: { type: 'stdio', command: 'node', args: ['desk.js'], env: { DESK_TOKEN: '${DESK_TOKEN}' } },
    tracker: {
      type: 'http',
      url: expect.any(String),
      headers: { 'x-api-key': 'Key ${DESK_TOKEN}', Authorization: 'Bearer ${SKILLGAUGE_MCP_TRACKER_TOKEN}' },
    },
  });
  expect([config.mode, existsSync(config.file)]).toEqual([0o600, false]);
  expect(launched.stderr).toContain('Skipped keyless: UNSET_KEY is not set');
  expect((await listCaptures(LOCAL_ACTOR, { project: 'shop' })).items).toHaveLength(1);
});

test('Codex gets the running gateway and its servers as overrides, with no secret among them', async () => {
  const options = await setUp('codex');
  const proxy = startCli(['proxy', '--port', '0'], options);
  onTestFinished(async () => void (await proxy.stop()));
  const [, gateway] = await proxy.waitFor(/Gateway +(\S+)\n/);
  const { args, env } = (await runCli(['launch', 'codex', '--', 'exec', 'Hi'], options)).json();
  expect(args.join()).not.toContain('secret-');
  expect(readToml(args.filter((arg: string) => arg.includes('=')).join('\n'), 'arguments')).toMatchObject({
    model_provider: 'skillgauge',
    model_providers: { skillgauge: { base_url: `${gateway}/v1`, env_key: 'OPENAI_API_KEY', wire_api: 'responses' } },
    mcp_servers: {
      desk: { command: 'node', cwd: options.cwd, env_vars: ['DESK_TOKEN'] },
      tracker: { env_http_headers: { 'x-api-key': 'SKILLGAUGE_MCP_TRACKER_X_API_KEY' } },
    },
  });
  expect(env.SKILLGAUGE_MCP_TRACKER_X_API_KEY).toBe('Key secret-set');
});

test("Gemini CLI gets the servers in a copy of its settings, and the user's are never written", async () => {
  const options = await setUp('gemini');
  const own = (name: string) => join(options.env.HOME, '.gemini', name);
  const before = statSync(own('settings.json')).ctimeMs;
  const running = startCli(['launch', 'gemini', '--', 'wait'], options);
  await running.waitFor(/"mode":\d+/);
  await expect.poll(() => existsSync(own('tmp/chat.json'))).toBe(true);
  const launched = await running.stop('SIGTERM');
  const { env, config } = launched.json();
  expect(env.GOOGLE_GEMINI_BASE_URL).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/gemini$/);
  expect(readJsonc(config.text, 'settings')).toMatchObject({
    security: { auth: { selectedType: 'gemini-api-key' } },
    mcpServers: { desk: { env: { DESK_TOKEN: '${DESK_TOKEN}' } }, tracker: { timeout: 5000 }, db: {} },
  });
  expect([launched.code, config.mode, existsSync(env.GEMINI_CLI_HOME)]).toEqual([143, 0o600, false]);
  expect(launched.stderr).toContain('its own server of that name');
  expect(launched.stderr).toContain('No model call passed the gateway');
  expect(statSync(own('settings.json')).ctimeMs).toBe(before);
  expect(readdirSync(own('.'), { recursive: true }).sort()).toEqual([
    'projects.json',
    'settings.json',
    'tmp',
    'tmp/chat.json',
  ]);
});

test('Claude Code on Bedrock is captured if it has an API key', async () => {
  const options = await setUp('claude');
  const env = { CLAUDE_CODE_USE_BEDROCK: '1', AWS_BEARER_TOKEN_BEDROCK: 'dummy', AWS_REGION: 'eu-west-1' };
  options.env.HOME = tempFolder({ '.claude/settings.json': JSON.stringify({ env }) });
  const { stderr } = await runCli(['launch', 'claude', '--project', 'cloud'], options);
  expect(stderr).not.toContain('No model call');
  expect((await listCaptures(LOCAL_ACTOR, { project: 'cloud' })).items).toMatchObject([{ input_tokens: 100 }]);
});

const RELAY = JSON.stringify({ env: { ANTHROPIC_BASE_URL: 'http://127.0.0.1:9/relay' } });
const signIn = (selectedType: string) => JSON.stringify({ security: { auth: { selectedType } } });

test.each([
  ['claude', { home: { '.claude/settings.json': RELAY } }, /ANTHROPIC_BASE_URL in \S+settings\.json overrides/],
  ['claude', { cwd: { '.claude/settings.local.json': RELAY } }, /ANTHROPIC_BASE_URL in \S+settings\.local\.json/],
  ['claude', { args: [`--settings=${RELAY}`] }, /ANTHROPIC_BASE_URL in --settings/],
  ['claude', { env: { CLAUDE_CODE_USE_BEDROCK: '1' } }, /Bedrock.*AWS_BEARER_TOKEN_BEDROCK/],
  ['claude', { env: { CLAUDE_CODE_USE_VERTEX: 'true' } }, /CLAUDE_CODE_USE_VERTEX in this shell.*Vertex AI/],
  ['codex', { args: ['exec', '-c', 'model_provider=azure'] }, /model_provider=azure/],
  ['gemini', { cwd: { '.gemini/settings.json': signIn('oauth-personal') } }, /settings\.json has it sign in by oauth/],
  ['gemini', { home: { '.gemini/settings.json': signIn('vertex-ai') } }, /sign in by vertex-ai/],
])('%s is not started where its calls would pass the gateway by: %j', async (client, given, cause) => {
  const options = await setUp(client);
  const env = { ...options.env, ...given.env, HOME: tempFolder(given.home) };
  const refused = await runCli(['launch', client, '--', ...(given.args ?? [])], {
    ...options,
    env,
    cwd: tempFolder(given.cwd),
  });
  expect(refused).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(cause) });
});

test("Codex's user is told that a profile's provider is overridden", async () => {
  const options = await setUp('codex');
  options.env.HOME = tempFolder({ '.codex/local.config.toml': 'model_provider = "ollama"' });
  const { stderr } = await runCli(['launch', 'codex', '--', '--profile', 'local'], options);
  expect(stderr).toMatch(/not to ollama as \S+local\.config\.toml says/);
});

test('a settings file that names the gateway itself, or that is not loaded, is no obstacle', async () => {
  const options = await setUp('claude');
  const proxy = startCli(['proxy', '--port', '0'], options);
  onTestFinished(async () => void (await proxy.stop()));
  const [, port] = await proxy.waitFor(/Gateway +\S+:(\d+)\n/);
  options.env.HOME = tempFolder({ '.claude/settings.json': RELAY });
  const settings = JSON.stringify({ env: { ANTHROPIC_BASE_URL: `http://localhost:${port}/anthropic/` } });
  for (const args of [
    ['--settings', settings],
    ['--setting-sources', 'project'],
  ])
    expect((await runCli(['launch', 'claude', '--', ...args], options)).code).toBe(3);
});

test('a missing client, and an address that is no gateway, are explained', async () => {
  const options = await setUp('codex');
  expect((await runCli(['launch', 'gemini'], options)).stderr).toContain('npm i -g @google/gemini-cli');
  const other = await startUpstream();
  onTestFinished(other.close);
  const refused = await runCli(['launch', 'codex', '--gateway', other.url], options);
  expect(refused).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('No gateway answers') });
});
