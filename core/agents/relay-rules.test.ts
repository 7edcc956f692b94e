import fc from 'fast-check';
import { expect, it } from 'vitest';
import { refusalOfRequest, relayedPath } from './relay-rules';

it('relays model calls, less any key in their query', () => {
  expect(relayedPath('POST', '/v1/messages?beta=true')).toEqual({
    dialect: 'anthropic-messages',
    path: '/v1/messages?beta=true',
  });
  expect(relayedPath('POST', '/v1beta/models/gemini-2.5-pro%3AstreamGenerateContent?key=abc&alt=sse')?.path).toBe(
    '/v1beta/models/gemini-2.5-pro:streamGenerateContent?alt=sse',
  );
  for (const path of [
    '/v1/files',
    '/v1/messages/batches',
    '/v1/threads/t/messages',
    '/v1/responses/resp_1',
    '/v1/models',
  ])
    expect(relayedPath('POST', path)).toBeNull();
  expect(relayedPath('GET', '/v1/responses')).toBeNull();
});

it('gives only paths that a URL parser leaves as they are', () => {
  const piece = fc.constantFrom('..', '.', '%2e%2e', '/', '\\', '#', '?', 'files', 'm', '@', ' ', '-', '%2F');
  const path = fc.array(piece, { maxLength: 4 }).map((pieces) => `/v1beta/models/${pieces.join('')}:generateContent`);
  let relayed = 0;
  fc.assert(
    fc.property(path, (given) => {
      const target = relayedPath('POST', given);
      if (target === null) return;
      relayed++;
      expect(new URL(`https://provider.test${target.path}`).pathname).toBe(given);
      expect(given.split('/')).toHaveLength(4);
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(relayed).toBeGreaterThan(0);
});

it.each([
  { tools: [{ type: 'web_search_20250305', name: 'web_search' }] },
  { tools: [{ type: 'mcp', server_url: 'https://example.com' }] },
  { tools: [{ googleSearch: {} }] },
  { tools: [{ url_context: {} }] },
  { input: [{ type: 'additional_tools', tools: [{ type: 'web_search' }] }] },
  { mcp_servers: [{}] },
  { background: true },
])('refuses %j', (body) => {
  expect(refusalOfRequest(body)).not.toBeNull();
});

it("lets a function of the agent's own have any name", () => {
  const tools = [
    { type: 'function', name: 'web_search' },
    { name: 'web_fetch', input_schema: {} },
    { functionDeclarations: [] },
  ];
  expect(refusalOfRequest({ tools })).toBeNull();
});
