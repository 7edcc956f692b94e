// Starts the real Codex and Gemini CLI through `launch`, against a model and an MCP server on loopback. Each must call
// a local and a remote connector, and its calls must be captured. It downloads both clients, so CI does not run it.
// Usage: npm run check:clients [-- FOLDER], where FOLDER keeps the clients for the next time.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { asArray, asObject, type JsonObject } from '@/core/json';
import { listedServer } from '@/testing/connectors';
import { runCli } from '@/testing/run-cli';
import { tempFolder } from '@/testing/temp-folder';
import { EVENT_STREAM, event, startUpstream } from '@/testing/upstream';

const SECRETS = { DESK_GREETING: `greeting-${randomUUID()}`, STATUS_KEY: `key-${randomUUID()}` };
const WANTED = ['opening_hours', 'service_status'];
const ISOLATED = '--isolated';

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
    'desk,status',
    '--yolo',
    '-p',
    'When is the desk open?',
  ],
};

/** The next of the wanted tools that the request offers and has no result of, as the client names it. */
function nextCall({ tools, ...request }: JsonObject): { name: string; namespace?: unknown } | undefined {
  const wanted = WANTED.find((name) => !JSON.stringify(request).includes(`called ${name}`));
  const offered = asArray(tools)
    .map(asObject)
    .flatMap((tool) => {
      const inner = asArray(tool.tools ?? tool.functionDeclarations).map(asObject);
      return [{ name: String(tool.name) }, ...inner.map(({ name }) => ({ name: String(name), namespace: tool.name }))];
    });
  return offered.find(({ name }) => wanted !== undefined && name.endsWith(wanted));
}

function replyTo(request: JsonObject, mayCall: boolean): string {
  const [call, id] = [mayCall ? nextCall(request) : undefined, randomUUID()];
  if (request.contents) {
    const part = call ? { functionCall: { name: call.name, args: {} } } : { text: 'From nine.' };
    const candidates = [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }];
    return event({ candidates, responseId: id, usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10 } });
  }
  const item = call
    ? { type: 'function_call', id, call_id: id, arguments: '{}', ...call }
    : { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text: 'From nine.' }] };
  const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
  const response = { id, object: 'response', model: 'mock-model', status: 'completed', output: [item], usage };
  return event({ type: 'response.output_item.done', item }) + event({ type: 'response.completed', response });
}

async function check(client: keyof typeof ARGUMENTS, folder: string): Promise<void> {
  const [model, status] = await Promise.all([startUpstream(), startUpstream()]);
  const asked: string[] = [];
  model.answer = async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(404).end();
    const body = asObject(await json(request));
    return response.writeHead(200, EVENT_STREAM).end(replyTo(body, asked.push(JSON.stringify(body)) < 6));
  };
  status.answer = async (request, response) => {
    if (request.headers['x-api-key'] !== `Key ${SECRETS.STATUS_KEY}`) return response.writeHead(403).end();
    const server = new McpServer({ name: 'status', version: '1' });
    server.registerTool('service_status', { annotations: { readOnlyHint: true } }, () => ({
      content: [{ type: 'text', text: 'called service_status' }],
    }));
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    return transport.handleRequest(request, response);
  };
  const settings = {
    providers: { openai: { base_url: `${model.url}/v1` }, gemini: { base_url: model.url } },
    connectors: {
      desk: { ...listedServer(), env: { GREETING: '$DESK_GREETING' } },
      status: { url: `${status.url}/mcp`, headers: { 'x-api-key': 'Key $STATUS_KEY' } },
    },
  };
  const cwd = tempFolder({ 'skillgauge.yaml': JSON.stringify(settings) });
  const HOME = tempFolder({ '.codex/config.toml': CODEX_CONFIG, '.gemini/settings.json': GEMINI_SETTINGS });
  // No other copy of a client can be found on this PATH.
  const bin = tempFolder();
  for (const program of [process.execPath, '/bin/sh'])
    symlinkSync(program, join(bin, program === '/bin/sh' ? 'sh' : 'node'));
  const PATH = [join(folder, 'node_modules/.bin'), bin].join(delimiter);
  const keys = { OPENAI_API_KEY: 'dummy', GEMINI_API_KEY: 'dummy', GEMINI_CLI_TRUST_WORKSPACE: 'true' };
  const options = { cwd, home: tempFolder(), env: { HOME, PATH, ...keys, ...SECRETS } };

  const launched = await runCli(['launch', client, '--project', 'check', '--', ...ARGUMENTS[client]], options);
  await Promise.all([model.close(), status.close()]);
  const output = launched.stderr + launched.stdout;
  assert.equal(launched.code, 0, output);
  assert.ok(asked.at(-1)?.includes(`called opening_hours ${SECRETS.DESK_GREETING}`), `No local result:\n${output}`);
  assert.ok(asked.at(-1)?.includes('called service_status'), `No remote result:\n${output}`);
  assert.equal(readFileSync(join(HOME, '.gemini/settings.json'), 'utf8'), GEMINI_SETTINGS);
  const exported = await runCli(['export', '--project', 'check'], options);
  assert.equal(exported.stdout.split('\n').filter(Boolean).length, asked.length, exported.stderr);
  console.log(`${client}: ${asked.length} calls captured, with results from a local and a remote connector`);
}

const folder = resolve(process.argv[2] ?? tempFolder());
if (!existsSync(join(folder, 'node_modules/.bin/codex'))) {
  mkdirSync(folder, { recursive: true });
  const install = ['install', '--ignore-scripts', '--prefix', folder, '@openai/codex', '@google/gemini-cli'];
  execFileSync('npm', install, { stdio: 'inherit' });
}
// On Linux the clients get a network with nothing but loopback. Postgres refuses root, so the user is mapped back.
const sealed = ['-rn', 'sh', '-c', 'ip link set lo up && exec unshare --map-user=1000 --map-group=1000 "$@"', 'sh'];
if (!process.argv.includes(ISOLATED) && spawnSync('unshare', [...sealed, 'true']).status === 0) {
  const again = [process.execPath, ...process.execArgv, process.argv[1] ?? '', folder, ISOLATED];
  process.exitCode = spawnSync('unshare', [...sealed, ...again], { stdio: 'inherit' }).status ?? 1;
} else {
  console.log(process.argv.includes(ISOLATED) ? 'Network: loopback only' : 'Network: not isolated');
  process.env.SKILLGAUGE_TEST_FOLDER = tempFolder();
  for (const client of ['codex', 'gemini'] as const) await check(client, folder);
  rmSync(process.env.SKILLGAUGE_TEST_FOLDER, { recursive: true, force: true, maxRetries: 5 });
}
