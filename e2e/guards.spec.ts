import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '@/adapters/package-files';
import { assistant, callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { type MockProvider, startMockProvider } from '@/testing/mock-provider';
import { tempFolder } from '@/testing/temp-folder';
import { startUpstream, type Upstream } from '@/testing/upstream';
import { fillPath } from './access/call';
import { RULES } from './access/rules';
import type { SeededTeam } from './access/seeded-team';
import { expect, testWithServer } from './fixtures';

let provider: MockProvider;
/** Stands for any other site. Nothing may ever call it unasked. */
let elsewhere: Upstream;
let hostile: string;
let connections: string;
const reached: string[] = [];

const test = testWithServer(async () => {
  elsewhere = await startUpstream();
  elsewhere.answer = (request, response) => {
    reached.push(request.url ?? '');
    response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Elsewhere</p>');
  };
  const run = `fetch('${elsewhere.url}/ran');document.title='ran'`;
  hostile = [
    `![pixel](${elsewhere.url}/markdown.png) [link](javascript:${run})`,
    `</script></pre><script>${run}</script><img src="${elsewhere.url}/html.png" onerror="${run}">`,
    `<svg onload="${run}"><image href="${elsewhere.url}/svg.png"/></svg><iframe src="${elsewhere.url}/frame"></iframe>`,
    `<style>@import "${elsewhere.url}/style.css"</style><meta http-equiv="refresh" content="0;${elsewhere.url}/moved">`,
  ].join('\n');
  provider = await startMockProvider(({ body, results }) => {
    const fix = { rationale: hostile, edits: [{ find: '', replace: `Say fine. ${hostile}` }] };
    if (body.tools?.[0].function.name === 'propose_edits') return { calls: [['propose_edits', fix]] };
    if (results.length === 0 && body.tools) return { calls: [['read_skill', { name: 'guide' }]] };
    return results[0]?.includes('Say fine') ? 'Fine.' : hostile;
  });
  const benchmark = (asserts: object[]) =>
    JSON.stringify({
      model: 'mock/small',
      skills: [{ path: 'guide' }],
      prompts: [{ text: `Is <b>it</b> ![ok](${elsewhere.url})?`, asserts }],
    });
  const cwd = tempFolder({
    'skillgauge.yaml': JSON.stringify({ providers: { mock: { base_url: provider.url } } }),
    'guide/SKILL.md': `---\nname: guide\ndescription: <img src="${elsewhere.url}/skill.png">\n---\n![x](${elsewhere.url}/x.png)\n`,
    'benchmark.yaml': benchmark([{ type: 'response_contains', value: 'fine' }]),
    'ref.yaml': benchmark([{ type: 'json_schema', schema: { $ref: `${elsewhere.url}/schema.json` } }]),
  });
  connections = join(tempFolder({ connections: '' }), 'connections');
  const NODE_OPTIONS = `--require ${JSON.stringify(packagePath('testing/record-connections.cjs'))}`;
  return { cwd, env: { NODE_OPTIONS, CONNECTIONS_FILE: connections } };
});
test.describe.configure({ mode: 'serial' });
test.afterAll(() => Promise.all([provider?.close(), elsewhere?.close()]));

let things: Partial<SeededTeam>;

test('a server is put to use', async ({ page, server }) => {
  const post = async (path: string, data: object) =>
    (await page.request.post(`/api/v1/${path}`, { data, headers: { origin: server.url } })).json();
  const get = async (path: string) => (await page.request.get(`/api/v1/${path}`)).json();
  const finished = async (kind: string, data: object, status: string) => {
    const { id } = await post(kind, data);
    await expect.poll(() => get(`${kind}/${id}`), { timeout: 60_000 }).toMatchObject({ status });
    return get(`${kind}/${id}`);
  };

  const svg = `data:image/svg+xml;base64,${btoa(`<svg xmlns="http://www.w3.org/2000/svg">${hostile}</svg>`)}`;
  const images = [`${elsewhere.url}/part.png`, svg].map((url) => ({ type: 'image_url', image_url: { url } }));
  const history = [
    user(hostile),
    { role: 'user', content: images },
    callsTool('1', hostile, { hostile }),
    toolResult('1', hostile),
  ];
  const labels = { session: hostile, project: hostile, user: hostile, tool_calls: [{ name: hostile, error: hostile }] };
  await post('captures', chatRecord({ ...labels, history, reply: assistant(hostile), replyModel: '<script>unpriced' }));
  const [{ id: capture, session }] = (await get('captures')).items;
  const data = { model: 'small', messages: [user('Hello')] };
  expect((await page.request.post(`${server.gatewayUrl}/mock/chat/completions`, { data })).status()).toBe(200);

  expect((await post('runs', { benchmark: 'ref.yaml' })).error.message).toContain('schema.json');
  const first = await finished('runs', { benchmark: 'benchmark.yaml' }, 'complete');
  const { id: run, benchmark_id: benchmark } = await finished('runs', { benchmark: 'benchmark.yaml' }, 'complete');
  const proposal = await finished('proposals', { run }, 'pending');
  const loop = await finished('loops', { benchmark: 'benchmark.yaml', max_rounds: 1, candidates: 1 }, 'finished');
  things = {
    ...{
      name: 'default',
      skill: 'guide',
      capture,
      session,
      run,
      benchmark,
      runs: { baseline: first.id, candidate: run },
    },
    proposal: async () => proposal.id,
    loop: async () => loop.id,
  };
});

test('every page comes alive under the policy, and what was captured stays text', async ({ page, server }) => {
  test.slow();
  const strangers: string[] = [];
  page.on('request', (request) => request.url().startsWith(`${server.url}/`) || strangers.push(request.url()));
  const nonces = new Set<string | undefined>();
  const pages = Object.entries(RULES).filter(([entry]) => entry.startsWith('page '));
  for (const [entry, { input }] of pages) {
    const [path, query] = fillPath(entry.slice('page '.length), await input(things as SeededTeam));
    const response = await page.goto(`${path}?${new URLSearchParams(query as Record<string, string>)}`);
    expect(response?.status(), entry).toBe(200);
    const policy = response?.headers()['content-security-policy'] ?? '';
    expect(policy).toContain("default-src 'none'");
    nonces.add(/script-src 'nonce-([^']+)' 'strict-dynamic';/.exec(policy)?.[1]);
    // Next adds this once it has taken the page over.
    await expect(page.locator('next-route-announcer')).toBeAttached();
    if (entry === 'page /captures/[id]') await expect(page.getByText('/svg.png"/></svg>').first()).toBeVisible();
    for (const tab of await page.getByRole('tab').all()) await tab.click();
    await expect(page.locator('img, iframe, image, [onload], [onerror], [href^="javascript"]'), entry).toHaveCount(0);
  }
  expect(nonces.size).toBe(pages.length);
  expect([...strangers, ...reached]).toEqual([]);
});

test('markup that did get into a page could neither run nor load anything', async ({ page, server }) => {
  // Not the fixture's page, which fails on the very violations that are wanted here.
  const victim = await page.context().newPage();
  await victim.route('**/alerts', async (route) => {
    const response = await route.fetch();
    const markup = hostile.replace(/<meta.*/, '');
    await route.fulfill({ response, body: (await response.text()).replace('<body>', `<body>${markup}`) });
  });
  const blocked: string[] = [];
  victim.on('console', (message) => blocked.push(message.text()));
  await victim.goto(`${server.url}/alerts`);
  await expect.poll(() => blocked.join()).toMatch(/script-src.*img-src|img-src.*script-src/s);
  expect(await victim.title()).not.toBe('ran');
  expect(reached).toEqual([]);
});

test('no download or API answer can be shown as a page', async ({ page }) => {
  const downloads = ['costs/csv?group_by=project', `proposals/${await things.proposal?.()}/patch`];
  for (const path of [...downloads, `captures/${things.capture}`, `runs/${encodeURIComponent('<script>')}`]) {
    const response = await page.request.get(`/api/v1/${path}`, { headers: { accept: 'text/html' } });
    expect(await response.text()).toContain('<script>');
    expect(response.headers()).toMatchObject({
      'content-type': expect.stringMatching(/^(application\/json|text\/(csv|x-diff))/),
      'x-content-type-options': 'nosniff',
      'content-security-policy': expect.stringMatching(/^default-src 'none'(?!.*script-src)/),
      ...(downloads.includes(path) && { 'content-disposition': expect.stringMatching(/^attachment/) }),
    });
  }
});

test('another port of the same host can link to the dashboard, and do nothing else', async ({ page, server }) => {
  await page.goto(`${elsewhere.url}/visited`);
  reached.length = 0;
  for (const path of ['/api/v1/captures', '/sign-in', '/alerts']) {
    const answer = page.waitForResponse(server.url + path);
    await page.setContent(
      `<iframe name="f"></iframe><form method="post" target="f" action="${server.url}${path}"><button>Go</button></form>`,
    );
    await page.getByRole('button').click();
    expect((await answer).status()).toBe(403);
  }
  await page.setContent(`<a href="${server.url}/alerts">Go</a>`);
  await page.getByRole('link').click();
  await expect(page.getByRole('heading', { name: 'Alerts', level: 1 })).toBeVisible();
});

test('in all this the server has dialled its database, the configured provider and itself', async ({ server }) => {
  const database = readFileSync(join(server.home, 'postgres/port'), 'utf8').trim();
  const dialled = new Set(readFileSync(connections, 'utf8').trim().split('\n'));
  dialled.delete(new URL(server.url).host);
  expect(dialled).toEqual(new Set([`127.0.0.1:${database}`, new URL(provider.url).host]));
});
