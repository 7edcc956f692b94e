// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is how a connector names a variable.
import { copyFileSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { readJsonc, readToml } from '@/core/connectors/config-text';
import { settingsSchema } from '@/core/settings/settings';
import { readYaml } from '@/core/yaml/read-yaml';
import { storeCaptures } from '@/services/captures/store-captures';
import { listedServer, TICKET_TOOLS, ticketTraffic } from '@/testing/connectors';
import { useTestDatabase } from '@/testing/database';
import { runCli } from '@/testing/run-cli';
import { tempFolder } from '@/testing/temp-folder';

const database = useTestDatabase();
const fixture = (name: string) => packagePath('core/connectors/fixtures', name);
const workspace = (connectors: object) => tempFolder({ 'skillgauge.yaml': JSON.stringify({ connectors }) });
const mcp = (cwd: string, ...args: string[]) => runCli(['mcp', ...args], { cwd, env: { DATABASE_URL: database.url } });
const url = 'https://mcp.example.com/mcp';

test.each([
  [
    'claude.json',
    {
      files: { command: 'npx', args: ['-y', '@modelcontextprotocol/server-filesystem', '.'], load: 'eager' },
      tracker: { url, headers: { 'x-api-key': '${TRACKER_API_KEY}', 'x-region': 'eu' } },
      'My-Desk': { command: 'desk', env: { DESK_TOKEN: '${DESK_TOKEN}', LEVEL: '${LEVEL:-info}' } },
    },
    'Skipped old: it speaks "sse"',
  ],
  [
    'codex.toml',
    {
      desk: { command: 'desk', args: ['--token', '${DESK_TOKEN}'], env: { DESK_URL: '${DESK_URL}', LEVEL: 'debug' } },
      tracker: { url, headers: { 'x-org': '${TRACKER_ORG}', Authorization: 'Bearer ${TRACKER_TOKEN}' } },
    },
    'not carried over: startup_timeout_sec',
  ],
  [
    'gemini.json',
    {
      tracker: { url: `${url}?api_key=\${TRACKER_API_KEY}&region=eu` },
      db: {
        command: 'db-server',
        args: ['postgres://app:${DB_PASSWORD}@db.example.com/shop'],
        env: { DB_KEY: '$DB_KEY' },
      },
    },
    'values in the file: TRACKER_API_KEY, DB_PASSWORD',
  ],
])('import reads %s without its secrets, once', async (file, connectors, said) => {
  const cwd = tempFolder({ 'skillgauge.yaml': '# Ours\nprices: {}\n' });
  const { code, stdout, stderr } = await mcp(cwd, 'import', fixture(file));
  const text = readFileSync(join(cwd, 'skillgauge.yaml'), 'utf8');
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining(said) });
  expect(readYaml(text, 'f', settingsSchema).connectors).toEqual(connectors);
  expect(text).toMatch(/^# Ours\nprices: \{\}\n/);
  expect(text + stdout + stderr).not.toContain('made-up');
  const again = await mcp(cwd, 'import', fixture(file), '--json');
  expect(again.json()).toMatchObject({ added: [], unchanged: Object.keys(connectors) });
});

test("an imported secret does not take over another connector's variable", async () => {
  const cwd = workspace({ desk: { command: 'desk', env: ['API_KEY'] } });
  const mcpServers = { shop: { command: 'shop', env: { API_KEY: 'made-up' } }, desk: { command: 'another' } };
  const file = join(tempFolder({ 'mcp.json': JSON.stringify({ mcpServers }) }), 'mcp.json');
  expect((await mcp(cwd, 'import', file, '--json')).json()).toMatchObject({
    added: [{ name: 'shop', needs: ['API_KEY_2'] }],
    skipped: [{ name: 'desk' }],
  });
});

test('a broken config is named by line, and the line is not shown', async () => {
  const cwd = tempFolder({ 'config.toml': '[mcp_servers.a]\nenv = { KEY = made-up }\n' });
  const { code, stderr } = await mcp(cwd, 'import', 'config.toml');
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('config.toml:2:') });
  expect(stderr).not.toContain('made-up');
});

test('list says which connectors answer, and why the others do not', async () => {
  const cwd = workspace({
    desk: listedServer(),
    lost: { command: 'no-such-program', args: ['--token', 'made-up'] },
    broken: { command: process.execPath, args: ['-e', 'console.error("No licence")'] },
  });
  await mcp(cwd, 'add', 'github');
  const listed = await mcp(cwd, 'list', '--json');
  expect(listed.json()).toMatchObject([
    { name: 'desk', ready: true, tools: 7 },
    { name: 'lost', ready: false, reason: 'the command "no-such-program" was not found' },
    { name: 'broken', ready: false, reason: expect.stringContaining('No licence') },
    { name: 'github', ready: false, load: 'deferred', reason: 'GITHUB_TOKEN is not set' },
  ]);
  expect(listed.stdout).not.toContain('made-up');
});

test('audit gives a live server and its saved list the same findings, with those of traffic', async () => {
  await storeCaptures(LOCAL_ACTOR, ticketTraffic());
  const cwd = workspace({ desk: listedServer(), lost: { command: 'no-such-program' } });
  const live = (await mcp(cwd, 'audit', '--json')).json();
  expect(live).toMatchObject({ skipped: [{ name: 'lost' }], sequences: [{ sessions: 3 }] });
  const { stdout } = await mcp(cwd, 'audit', TICKET_TOOLS);
  expect(stdout).toContain(`ticket-tools: 7 tools, ${live.tokens} tokens`);
  expect(stdout).toMatch(/Overlapping.*lookup_contact.*REST.*ticket.*list_tickets → get_ticket → update_ticket/s);
});

test('an audit with nothing to measure could not run', async () => {
  const { code, stderr } = await mcp(workspace({ lost: { command: 'no-such-program' } }), 'audit', 'lost');
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('lost: the command') });
});

test.each([
  ['codex', 'codex.toml', readToml, 'mcp_servers', '# Needs the office network.'],
  ['gemini', 'gemini.json', readJsonc, 'mcpServers', '// Chosen at first start.'],
])('export merges into the config of %s, privately and with no secret', async (client, file, read, key, comment) => {
  const cwd = workspace({ tracker: { url }, fresh: { url, headers: { 'x-api-key': 'typed-in' } } });
  const out = join(cwd, file);
  copyFileSync(fixture(file), out);
  const config = () => JSON.parse(JSON.stringify(read(readFileSync(out, 'utf8'), file)));
  const before = config();

  const { stderr } = await mcp(cwd, 'export', client, '--out', file);
  expect(stderr).toMatch(/Skipped tracker.*--replace.*SKILLGAUGE_MCP_FRESH_API_KEY/s);
  expect(config()).toEqual({ ...before, [key]: { ...before[key], fresh: expect.objectContaining({ url }) } });
  await mcp(cwd, 'export', client, '--out', file, '--replace');
  expect(config()[key].tracker).toEqual(client === 'codex' ? { url } : { type: 'http', url });
  expect(readFileSync(out, 'utf8')).toContain(comment);
  expect(readFileSync(out, 'utf8')).not.toContain('typed-in');
  expect(statSync(out).mode & 0o777).toBe(0o600);
});
