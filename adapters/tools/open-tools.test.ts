// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is how a benchmark's variables are written.
import { describe, expect, it } from 'vitest';
import { skillOf, toolsFor } from '@/testing/benchmark-tools';
import { startUpstream } from '@/testing/upstream';

const skills = [{ path: 'shop', env: ['SHOP_URL', 'KEY'] }];
const env = { SHOP_URL: 'https://shop.example', KEY: 'dummy-key-1' };
const namesOf = (tools) => tools.tools.map(({ name }) => name);

describe('openTools', () => {
  it('lists skills with the names of their variables', async () => {
    const { skill_listing } = await toolsFor({ skills }, { env });
    expect(skill_listing).toContain('- shop: About shop.\n  Variables: ${SHOP_URL}, ${KEY}\n');
  });

  it('keeps the variables, but not read_skill, for a baseline without skills', async () => {
    const toolbox = await toolsFor({ skills }, { env, skills: [] });
    expect(toolbox.skill_listing).toBe('Variables for http_request: ${SHOP_URL}, ${KEY}');
    expect(namesOf(toolbox.forTrial())).toEqual(['http_request']);
  });

  it('names every missing variable at once', async () => {
    const connectors = { files: { command: 'never-started', env: ['FILES_KEY'] } };
    await expect(toolsFor({ skills, connectors }, { env: { KEY: '' } })).rejects.toThrow(
      'SHOP_URL (for the skill shop), KEY (for the skill shop), FILES_KEY (for the connector files)',
    );
    await expect(toolsFor({ connectors: ['constructor'] })).rejects.toThrow('no connector "constructor"');
  });

  it.each([
    [{}, true],
    [{ method: 'head' }, true],
    [{ body: { query: '# count\nquery Count { count }' } }, true],
    [{ body: [{ query: '{ a }' }, { query: 'query A { a } mutation B { b }' }] }, false],
    [{ body: { query: 'DELETE FROM orders' } }, false],
    [{ method: 'DELETE' }, false],
    [{ headers: { 'X-HTTP-Method-Override': 'DELETE' } }, false],
  ])('tells a caller whether %j is read-only, and lets it refuse', async (args, read_only) => {
    const seen = [];
    const refuse = (call) => `Refused call ${seen.push(call)}.`;
    const outcome = await (await toolsFor({})).forTrial({ refuse }).call('http_request', { url: '/', ...args });
    expect(outcome).toMatchObject({ error: 'Refused call 1.', withheld: 'refused' });
    expect(seen).toMatchObject([{ name: 'http_request', read_only }]);
  });

  it('fails a call to a tool that does not exist', async () => {
    expect((await (await toolsFor({})).forTrial().call('search', {})).error).toBe('There is no tool "search".');
  });
});

describe('read_skill', () => {
  const text = `# shop\n${'Long. '.repeat(100)}`;
  const pinned = skillOf({ 'SKILL.md': text, 'docs/api.md': `Key: ${env.KEY}`, 'logo.png': Buffer.from([0]) });
  const read = async (args) =>
    (await toolsFor({ skills, max_result_chars: 100 }, { env, skills: [pinned] })).forTrial().call('read_skill', args);

  it('reads all of a skill, or one of its files', async () => {
    expect(await read({ name: 'shop', file: null })).toEqual({ result: text, error: null });
    expect((await read({ name: 'shop', file: './docs/api.md' })).result).toBe('Key: ${KEY}');
  });

  it.each([
    [{ name: 'shops' }, 'Skills: shop'],
    [{ name: 'shop', file: '../shop/SKILL.md' }, 'Files: SKILL.md, docs/api.md'],
    [{ name: 'shop', file: '/SKILL.md' }, 'has no file'],
    [{ name: 'shop', file: 'logo.png' }, 'not a UTF-8 text file'],
    [{}, 'name'],
  ])('fails for %j', async (args, cause) => {
    expect((await read(args)).error).toContain(cause);
  });
});

describe('mocks', () => {
  it('answer http_request without its variables, and in sequence for each trial', async () => {
    const sequence = [{ status: 503 }, { error: 'Connection reset' }, { result: { items: [{ id: 1 }] } }];
    const toolbox = await toolsFor({
      skills,
      mocks: [{ tool: 'http_request', match: { url: '${SHOP_URL}/a', method: 'GET' }, sequence }],
    });
    const [first, second] = [toolbox.forTrial(), toolbox.forTrial()];
    const get = (trial) => trial.call('http_request', { url: '$SHOP_URL/a', select: 'items[].id' });
    expect([await get(first), await get(first), await get(first), await get(first), await get(second)]).toEqual([
      { result: 'HTTP 503\n', error: 'HTTP 503' },
      { result: 'Error: Connection reset', error: 'Connection reset' },
      { result: 'HTTP 200\n[1]', error: null },
      { result: 'HTTP 200\n[1]', error: null },
      { result: 'HTTP 503\n', error: 'HTTP 503' },
    ]);
  });

  it("match within a JSON body, and a prompt's own come first", async () => {
    const toolbox = await toolsFor({ mocks: [{ tool: 'http_request', result: 'shared' }] });
    const trial = toolbox.forTrial({
      mocks: [{ tool: 'http_request', match: { body: { id: '7' } }, result: 'HTTP 404\ngone' }],
    });
    expect(await trial.call('http_request', { url: '/', body: '{"id": 7, "x": 1}' })).toEqual({
      result: 'HTTP 404\ngone',
      error: 'HTTP 404 gone',
    });
    expect((await trial.call('http_request', { url: '/', body: '{"id": 8}' })).result).toBe('HTTP 200\nshared');
  });

  it('let a call reach the real system only through passthrough', async ({ onTestFinished }) => {
    const server = await startUpstream();
    onTestFinished(server.close);
    const mocks = [{ tool: 'http_request', match: { method: 'GET' }, passthrough: true }];
    const trial = (await toolsFor({ mocks, allow_hosts: [server.url] })).forTrial();
    expect(await trial.call('http_request', { url: server.url, method: 'DELETE' })).toMatchObject({
      withheld: 'unmocked',
    });
    expect((await trial.call('http_request', { url: server.url })).error).toBeNull();
    expect(server.requests).toMatchObject([{ method: 'GET' }]);
  });

  it('stand in for a connector, which is then not started', async () => {
    const mocks = [
      {
        tool: 'find_ticket',
        connector: 'tracker',
        description: 'Finds a ticket',
        match: { id: 7 },
        result: { open: true },
      },
    ];
    const trial = (
      await toolsFor({ mocks, connectors: { tracker: { command: 'never-started', env: ['TRACKER_KEY'] } } })
    ).forTrial();
    expect(trial.tools.at(-1)).toMatchObject({
      name: 'find_ticket',
      description: 'Finds a ticket',
      input_schema: { properties: { id: {} } },
    });
    expect(await trial.call('find_ticket', { id: 7 })).toEqual({
      result: '{"open":true}',
      error: null,
      structured: { open: true },
    });
    expect(trial.isReadOnly('find_ticket', { id: 7 })).toBe(true);
  });
});
