// Starts a real client through `launch`. It must call a local connector, a remote one and one with a login, and its calls must be captured.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { listedServer } from '@/testing/connectors';
import { startOAuthServer } from '@/testing/oauth-server';
import { runCli, startCli } from '@/testing/run-cli';
import { type Step, startScriptedModel } from '@/testing/scripted-model';
import { tempFolder } from '@/testing/temp-folder';
import { startUpstream } from '@/testing/upstream';

const SECRETS = { DESK_GREETING: `greeting-${randomUUID()}`, STATUS_KEY: `key-${randomUUID()}` };
const PLAN: Step[] = [
  { call: 'opening_hours', server: 'desk' },
  { call: 'service_status', server: 'status' },
  { call: 'whoami', server: 'wiki' },
  { say: 'From nine.' },
];

const CODEX_CONFIG = 'check_for_update_on_startup = false\n[analytics]\nenabled = false\n[feedback]\nenabled = false\n';
const GEMINI_SETTINGS = `{
  // Must survive the launch.
  "general": { "enableAutoUpdate": false, "enableAutoUpdateNotification": false },
  "privacy": { "usageStatisticsEnabled": false },
  "telemetry": { "enabled": false }
}
`;
const ARGUMENTS = {
  codex: ['exec', '--skip-git-repo-check', '-c', 'model="mock-model"', 'When is the desk open?'],
  gemini: [
    '--model',
    'gemini-2.5-flash',
    '--allowed-mcp-server-names',
    'desk,status,wiki',
    '--yolo',
    '-p',
    'When is the desk open?',
  ],
};

export async function checkLaunch(client: keyof typeof ARGUMENTS, PATH: string): Promise<void> {
  const [model, status, wiki] = await Promise.all([startScriptedModel(PLAN), startUpstream(), startOAuthServer()]);
  status.answer = async (request, response) => {
    if (request.headers['x-api-key'] !== `Key ${SECRETS.STATUS_KEY}`) return response.writeHead(403).end();
    const server = new McpServer({ name: 'status', version: '1' });
    server.registerTool('service_status', { annotations: { readOnlyHint: true } }, () => ({
      content: [{ type: 'text', text: 'called service_status' }],
    }));
    return toNodeHandler(createMcpHandler(() => server))(request, response);
  };
  const settings = {
    providers: { openai: { base_url: `${model.url}/v1` }, gemini: { base_url: model.url } },
    connectors: {
      desk: { ...listedServer(), env: { GREETING: '$DESK_GREETING' } },
      status: { url: `${status.url}/mcp`, headers: { 'x-api-key': 'Key $STATUS_KEY' } },
      wiki: { url: wiki.url },
    },
  };
  const cwd = tempFolder({ 'skillgauge.yaml': JSON.stringify(settings) });
  const HOME = tempFolder({ '.codex/config.toml': CODEX_CONFIG, '.gemini/settings.json': GEMINI_SETTINGS });
  const keys = { OPENAI_API_KEY: 'dummy', GEMINI_API_KEY: 'dummy', GEMINI_CLI_TRUST_WORKSPACE: 'true' };
  const options = { cwd, home: tempFolder(), env: { HOME, PATH, ...keys, ...SECRETS } };

  const login = startCli(['mcp', 'login', 'wiki'], options);
  await fetch((await login.waitFor(/\n(http\S+)\n/))[1] ?? '');
  assert.equal((await login.ended).code, 0, login.output());
  wiki.expireAccessTokens();

  const launched = await runCli(['launch', client, '--project', 'check', '--', ...ARGUMENTS[client]], options);
  await Promise.all([model.close(), status.close(), wiki.close()]);
  const output = launched.stderr + launched.stdout;
  const asked = model.billed.map(({ request }) => JSON.stringify(request));
  assert.equal(launched.code, 0, output);
  assert.ok(asked.at(-1)?.includes(`called opening_hours ${SECRETS.DESK_GREETING}`), `No local result:\n${output}`);
  assert.ok(asked.at(-1)?.includes('called service_status'), `No remote result:\n${output}`);
  assert.ok(asked.at(-1)?.includes('called whoami'), `No result with a login:\n${output}`);
  assert.ok(!wiki.issued.some((token) => asked.join().includes(token)), 'The model was sent a token.');
  assert.equal(readFileSync(join(HOME, '.gemini/settings.json'), 'utf8'), GEMINI_SETTINGS);
  const exported = await runCli(['export', '--project', 'check'], options);
  assert.equal(exported.stdout.split('\n').filter(Boolean).length, asked.length, exported.stderr);
  console.log(
    `${client} through launch: ${asked.length} calls captured, with results from local, remote and OAuth connectors`,
  );
}
