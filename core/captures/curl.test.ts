import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { loadFixture } from '@/core/dialects/fixtures/load-fixture';
import { assistant, chatRecord, user } from '@/testing/chat-records';
import { corpusLines, describeCorpus, RECORDED_DIALECTS } from '@/testing/corpus';
import { tempFolder } from '@/testing/temp-folder';
import { startUpstream, type Upstream } from '@/testing/upstream';
import { curlOf } from './curl';

const KEYS = { OPENAI_API_KEY: 'dummy-openai', ANTHROPIC_API_KEY: 'dummy-anthropic', GEMINI_API_KEY: 'dummy-gemini' };

let mock: Upstream;
beforeAll(async () => {
  mock = await startUpstream();
});
afterAll(() => mock.close());

/** Runs the command in a shell, with its address turned into a path of the mock. Gives what the mock received. */
async function replay(record, variables = {}) {
  let received: { method?: string; url?: string; headers: object; body: unknown } | undefined;
  mock.answer = async (request, response) => {
    const { method, url, headers } = request;
    const body = await text(request);
    received = { method, url, headers, body: body && JSON.parse(body) };
    response.end();
  };
  const script = curlOf(record).command.replace(/^(curl \S+ ')https:\//, `$1${mock.url}`);
  expect(script).toMatch(/^curl \S+ ('http:\/\/127\.0\.0\.1:|"\$\{REPLAY_URL)/);
  const home = tempFolder();
  const env = { PATH: process.env.PATH, HOME: home, ...KEYS, ...variables };
  const shell = spawn('sh', { cwd: home, env, stdio: ['pipe', 'ignore', 'ignore'] });
  shell.stdin.end(script);
  await once(shell, 'close');
  expect(readdirSync(home)).toEqual([]);
  return received;
}

const EXPECTED = {
  'openai-chat': ['/api.openai.com/v1/chat/completions', { authorization: 'Bearer dummy-openai' }],
  'openai-responses': ['/api.openai.com/v1/responses', { authorization: 'Bearer dummy-openai' }],
  'anthropic-messages': [
    '/api.anthropic.com/v1/messages',
    { 'x-api-key': 'dummy-anthropic', 'anthropic-version': '2023-06-01' },
  ],
  gemini: [
    '/generativelanguage.googleapis.com/v1beta/models/model-1:streamGenerateContent?alt=sse',
    { 'x-goog-api-key': 'dummy-gemini' },
  ],
};

test.each(RECORDED_DIALECTS)(
  "%s goes to its provider's path with its key header and the same body",
  async (dialect) => {
    const { request, stream } = loadFixture(dialect);
    const [url, headers] = EXPECTED[dialect];
    const received = await replay({ request, response: stream, provider: dialect.split('-')[0] });
    expect(received).toMatchObject({
      method: 'POST',
      url,
      headers: { 'content-type': 'application/json', ...headers },
    });
    expect(received.body).toEqual(JSON.parse(request));
  },
);

test('a call to Bedrock goes to its own region with a Bedrock API key, and to no lookalike', async () => {
  const body = JSON.parse(loadFixture('bedrock-converse').request);
  const at = (host: string) => ({ request: { url: `https://${host}/model/amazon.nova-pro-v1%3A0/converse`, body } });
  expect(
    await replay(at('bedrock-runtime.eu-west-1.amazonaws.com'), { AWS_BEARER_TOKEN_BEDROCK: 'dummy' }),
  ).toMatchObject({
    url: '/bedrock-runtime.eu-west-1.amazonaws.com/model/amazon.nova-pro-v1%3A0/converse',
    headers: { authorization: 'Bearer dummy' },
    body,
  });
  expect(curlOf(at('bedrock-runtime.s3-eu-west-1.amazonaws.com')).command).toContain('REPLAY_URL');
});

test('whatever the text holds, and however long it is, it arrives as it was and the shell does nothing with it', async () => {
  const awkward = [
    "it's",
    '"',
    '$(touch made)',
    '`touch made`',
    '$HOME !!',
    '\nJSON\ntouch made\n',
    '\\',
    '\0\x1b[201~\x9b\u202e',
    '\ud800',
  ];
  const random = fc.sample(fc.string({ unit: 'binary' }), { seed: 9, numRuns: 200 });
  const record = chatRecord({ history: [...awkward, ...random, 'long '.repeat(400_000)].map(user) });
  expect((await replay(record)).body).toEqual(record.request);
  expect(curlOf(record).command.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
});

test.each([
  'https://llm.example/v1/chat/completions',
  'https://api.openai.com.llm.example/v1/chat/completions',
  'https://api.openai.com@llm.example/v1/chat/completions',
  'http://api.openai.com/v1/chat/completions',
  'https://api.openai.com/v1/files/chat/completions',
  "https://api.openai.com/v1/'$(touch made)'/chat/completions",
])('%s is left for the user to name, and gets no provider key', async (url) => {
  const { request, response } = chatRecord();
  const record = { request: { url, body: request }, response };
  expect(curlOf(record).command).not.toMatch(/example|openai\.com|API_KEY/);
  expect(await replay(record)).toBeUndefined();
  const received = await replay(record, { REPLAY_URL: `${mock.url}/named`, REPLAY_KEY: 'dummy-other' });
  expect(received).toMatchObject({ url: '/named', headers: { authorization: 'Bearer dummy-other' }, body: request });
});

test('a model that no known provider serves, or whose name is no path, has no address', () => {
  const gemini = {
    request: { contents: [{ parts: [{ text: 'Hi' }] }] },
    response: {},
    model: "gemini-'; touch made; '",
  };
  for (const record of [chatRecord({ replyModel: 'llama-4' }), chatRecord({ provider: 'local' }), gemini]) {
    expect(curlOf(record).command).toMatch(/^curl \S+ "\$\{REPLAY_URL:\?\}"/);
  }
});

test('a conversation is sent without its last reply, a trial call by call, and a poll as a GET', async () => {
  const sent = await replay({ model: 'gpt-4o', messages: [user('Hello'), assistant('Hi')] });
  expect(sent.body).toEqual({ model: 'gpt-4o', messages: [user('Hello')] });
  const calls = ['First', 'Last'].map((prompt) => chatRecord({ history: [user(prompt)] }));
  expect([curlOf({ calls }, calls[0]).command, curlOf({ calls }).command]).toEqual([
    expect.stringContaining('First'),
    expect.stringContaining('Last'),
  ]);
  const poll = {
    request: { url: 'https://api.openai.com/v1/responses/resp_1?key=masked' },
    response: { object: 'response' },
  };
  expect(await replay(poll)).toMatchObject({ method: 'GET', url: '/api.openai.com/v1/responses/resp_1' });
});

test('a request that was not kept whole has no command', () => {
  for (const fields of [{ origin: 'codex' }, { cut: true }, { request: 'not JSON' }]) {
    expect(curlOf(chatRecord(fields))).toEqual({
      command: null,
      note: expect.stringContaining('cannot be sent again'),
    });
  }
});

describeCorpus('recorded traffic', () => {
  test.each(RECORDED_DIALECTS)(
    'each %s request keeps its body, and its address if that is the provider’s own',
    (dialect) => {
      for (const record of corpusLines('wire', `${dialect}.jsonl`)) {
        const { url, body } = record.request;
        const { command } = curlOf(record);
        const own =
          /^https:\/\/(api\.(openai|anthropic)\.com|generativelanguage\.googleapis\.com\/v1beta\/models)/.test(url);
        expect(command).toContain(own ? `'${url}'` : 'REPLAY_URL');
        expect(JSON.parse(command.split("<<'JSON'")[1].slice(0, -'JSON\n'.length))).toEqual(body);
      }
    },
  );
});
