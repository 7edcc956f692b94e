// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is how a connector names a variable.
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readToml } from '@/core/connectors/config-text';
import type { Registry } from '@/core/connectors/connector';
import { liftInto } from '@/core/connectors/lift-secrets';
import { readClientConfig } from '@/core/connectors/read-client-config';
import { CLIENTS, type Client } from './client';
import { inlineToml } from './codex';
import { withServers } from './edit-config';
import { translate } from './translate';

const HERE = { workspace: '/', cwd: '/', has_shell: true };
const to = (client: Client, registry: Registry, setting = HERE) =>
  translate(client, registry, setting, liftInto(new Map()));

test.each(CLIENTS)('what is exported for %s is imported again the same', (client) => {
  const desk = { command: 'desk', args: ['--fast'], env: { TOKEN: '${TOKEN}', LEVEL: 'debug' } };
  const tracker = {
    url: 'https://example.com/mcp',
    headers: { Authorization: 'Bearer ${A}', 'x-org': '${B}', 'x-v': '2' },
  };
  const text = withServers(client, '', 'config', to(client, { desk, tracker }).servers);
  expect(readClientConfig(text, 'config', '/').servers.map(({ connector }) => connector)).toMatchObject([
    desk,
    tracker,
  ]);
});

test('Codex is not given a server that it could not authenticate to', () => {
  const { servers, skipped } = to('codex', {
    a: { url: 'https://example.com/mcp?key=${KEY}' },
    b: { url: 'https://example.com/mcp', headers: { 'x-key': 'Key ${KEY}' } },
  });
  expect(servers).toEqual({});
  expect(skipped.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('url'),
    expect.stringContaining('x-key'),
  ]);
});

test("Codex's shell renames and fills in variables, and leaves all other text alone", () => {
  const odd = '"a" `b` $(c) \\ $d \'e\'';
  const args = ['-p', 'JSON.stringify([process.env.TOKEN, ...process.argv.slice(1)])', odd, '${DIR:-none}/${MINE}'];
  const { desk } = to('codex', { desk: { command: process.execPath, args, env: { TOKEN: '$MINE' } } }).servers;
  expect(desk?.env_vars).toEqual(['DIR', 'MINE']);
  const printed = execFileSync('/bin/sh', desk?.args as string[], { env: { NODE_ENV: 'test', MINE: 'x y' } });
  expect(JSON.parse(printed.toString())).toEqual(['x y', odd, 'none/x y']);
});

test("Claude Code runs a server in the workspace's folder, and always loads an eager one", () => {
  const registry = { 'my.desk': { command: 'pwd', env: { KEY: '$KEY' }, load: 'eager' as const } };
  const entry = to('claude', registry, { ...HERE, cwd: '/elsewhere' }).servers['my-desk'];
  expect(entry).toMatchObject({ command: 'sh', env: { KEY: '${KEY}' }, alwaysLoad: true });
  expect(execFileSync('/bin/sh', entry?.args as string[]).toString()).toBe('/\n');
  expect(to('claude', registry, { ...HERE, cwd: '/elsewhere', has_shell: false }).skipped).toHaveLength(1);
});

test('any text survives as a TOML key and value', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      expect(readToml(`a = ${inlineToml({ [`k${text}`]: [text] })}`, 'f')).toEqual({ a: { [`k${text}`]: [text] } });
    }),
    { seed: 3 },
  );
});

test('a TOML file whose servers are not tables is refused', () => {
  const text = 'mcp_servers = { a = { command = "x" } }\n';
  expect(() => withServers('codex', text, 'config.toml', { b: { command: 'y' } })).toThrow('cannot be edited safely');
});

test.each([
  ['claude', {}],
  ['gemini', { client_secret_env: 'WIKI_SECRET' }],
] as const)('OAuth settings go to %s and come back the same', (client, secret) => {
  const oauth = { client_id: 'ours', redirect_url: 'http://localhost:8765/callback', scopes: ['a', 'b'], ...secret };
  const wiki = { url: 'https://example.com/mcp', oauth };
  const text = withServers(client, '', 'config', to(client, { wiki }).servers);
  expect(readClientConfig(text, 'config', '/').servers).toEqual([{ name: 'wiki', connector: wiki, ignored: [] }]);
});

test("a client's secret that its config has written out becomes the name of a variable", () => {
  const wiki = { url: 'https://example.com/mcp', oauth: { clientId: 'ours', clientSecret: 'made-up' } };
  const [{ connector }] = readClientConfig(JSON.stringify({ mcpServers: { wiki } }), 'config', '/').servers;
  expect(connector.oauth).toEqual({ client_id: 'ours', client_secret_env: 'WIKI_CLIENT_SECRET' });
});
