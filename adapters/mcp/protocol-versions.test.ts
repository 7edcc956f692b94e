import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { expect, onTestFinished, test } from 'vitest';
import { openToolServer } from '@/adapters/agents/tool-server';
import { packagePath } from '@/adapters/package-files';
import { toolsFor } from '@/testing/benchmark-tools';
import { tempFolder } from '@/testing/temp-folder';
import { startUpstream } from '@/testing/upstream';
import { stockServer } from './fixtures/new-server.mjs';
import { openConnector } from './open-connector';

const NEW_SERVER = packagePath('adapters/mcp/fixtures/new-server.mjs');
const node = (...args) => ({ command: process.execPath, args, cwd: '.', env: {} });

async function open(place) {
  const source = await openConnector({ name: 'stock', ...place }, (text) => text.replaceAll('oats', 'hidden'));
  onTestFinished(source.close);
  return source;
}

async function expectStock(source) {
  expect(source.tools).toMatchObject([{ name: 'list_stock', output_schema: { type: 'array' } }]);
  expect(await source.call('list_stock', { shop: 'north' })).toEqual({
    result: 'Two items.\n["north rye","north oats"]',
    structured: ['north rye', 'north hidden'],
    error: null,
  });
}

test('a local server of the new protocol alone is started once', async () => {
  const folder = tempFolder();
  await expectStock(await open({ endpoint: node(NEW_SERVER), folder }));
  expect(readFileSync(join(folder, 'starts.txt'), 'utf8')).toBe('started\n');
});

test("such a server also works on the streams that a trial's sandbox gives", async () => {
  const child = spawn(process.execPath, [NEW_SERVER], { cwd: tempFolder(), env: {} });
  onTestFinished(() => void child.kill());
  const server = { input: child.stdin, output: child.stdout, errors: async () => '' };
  await expectStock(await open({ endpoint: node(), server }));
});

test('a remote server of the new protocol alone gets the headers that it asks for', async () => {
  const server = await startUpstream();
  onTestFinished(server.close);
  server.answer = toNodeHandler(createMcpHandler(stockServer, { legacy: 'reject' }));
  await expectStock(await open({ endpoint: { url: server.url, headers: {} }, folder: '.' }));
  expect(server.requests.at(-1).headers).toMatchObject({
    'mcp-protocol-version': '2026-07-28',
    'mcp-param-shop': 'north',
  });
});

/** An old server, whose tool gives the requests that it has seen, in a result that strays from its output schema. */
const oldServer = (onUnknown, initialize = 'result') =>
  node(
    '-e',
    `const seen = [];
    require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method } = JSON.parse(line);
      if (id === undefined) return;
      seen.push(method);
      const answer = {
        initialize: { ${initialize}: { code: 1, message: 'No licence', protocolVersion: '2024-11-05', capabilities: { tools: {} }, serverInfo: { name: 'old', version: '1' } } },
        'tools/list': { result: { tools: [{ name: 'seen', inputSchema: { type: 'object' }, outputSchema: { type: 'object', required: ['other'] } }] } },
        'tools/call': { result: { content: [], structuredContent: { seen } } },
      }[method];
      if (answer) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
      else { ${onUnknown} }
    });`,
  );

test.each([
  ['ignores', ''],
  ['dies on', 'process.exit(1)'],
])('an old server that %s an unknown request is sent none', async (_, onUnknown) => {
  const source = await open({ endpoint: oldServer(onUnknown), folder: '.' });
  expect((await source.call('seen', {})).structured).toEqual({ seen: ['initialize', 'tools/list', 'tools/call'] });
});

test("an old server's own reason for refusing is the one that is given", async () => {
  await expect(open({ endpoint: oldServer('process.exit(1)', 'error'), folder: '.' })).rejects.toThrow('No licence');
});

test.each(['legacy', { pin: '2026-07-28' }])(
  "a trial's tools are served as plain JSON to a client in the mode %j",
  async (mode) => {
    const { Client, StreamableHTTPClientTransport } = await import('@modelcontextprotocol/client');
    const tools = (
      await toolsFor({ mocks: [{ tool: 'hours', description: 'Hours', result: 'From nine' }] })
    ).forTrial();
    const http = await startUpstream();
    onTestFinished(http.close);
    const offers = tools.tools.filter(({ name }) => name === 'hours');
    const served = openToolServer(tools, offers, http.url, new AbortController().signal);
    http.answer = served.handle;
    const client = new Client({ name: 'agent', version: '1' }, { versionNegotiation: { mode } });
    const types = [];
    async function noting(url, init) {
      const response = await fetch(url, init);
      if (response.status === 200) types.push(response.headers.get('content-type'));
      return response;
    }
    await client.connect(new StreamableHTTPClientTransport(new URL(served.servers[0].url), { fetch: noting }));
    onTestFinished(() => client.close());
    expect((await client.listTools()).tools).toMatchObject([{ name: 'hours' }]);
    expect((await client.callTool({ name: 'hours' })).content).toEqual([{ type: 'text', text: 'From nine' }]);
    expect(await served.takeCalls()).toMatchObject([{ name: 'hours' }]);
    expect(types).toEqual(Array(3).fill('application/json'));
  },
);
