import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import fc from 'fast-check';
import { load } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { benchmarkJsonSchema } from './benchmark-json-schema';
import { parseBenchmark } from './parse-benchmark';

const EVERY_KEY = readFileSync(new URL('fixtures/every-key.yaml', import.meta.url), 'utf8');
const parse = (text) => parseBenchmark(text, 'b.yaml');
const withKeys = (keys) => `model: m\n${keys}\nprompts:\n  - text: Hi\n`;
const withAssert = (assertion) => `model: m\nprompts:\n  - text: Hi\n    asserts:\n      - ${assertion}\n`;
const idsOf = async (...prompts) => (await parse(JSON.stringify({ model: 'm', prompts }))).prompts.map(({ id }) => id);

it.each([
  ['files: [{ to: a, from: b, content: c }]', 'give one of "from" and "content"'],
  ['files: [{ to: a/, content: c }]', 'give the name of a file'],
  ['routing_only: true, asserts: [{ type: response_contains, value: a }]', 'cannot check "response_contains"'],
  ['routing_only: true, turns: [More]', 'ends at the first message'],
])('refuses a prompt with %s', async (keys, message) => {
  await expect(parseBenchmark(`model: m\nprompts:\n  - { text: Hi, ${keys} }`, 'b.yaml')).rejects.toThrow(message);
});

describe('parseBenchmark', () => {
  it('fills in the defaults', async () => {
    const defaults = {
      models: ['m'],
      trials: 1,
      max_iterations: 30,
      pass_score: 80,
      min_pass_rate: 1,
      skills: [],
      connectors: [],
    };
    expect(await parse(withKeys(''))).toMatchObject({
      ...defaults,
      prompts: [{ text: 'Hi', turns: ['Hi'], asserts: [] }],
    });
  });

  it('reads every key into plain data, with either line ending', async () => {
    const benchmark = await parse(EVERY_KEY);
    expect(JSON.parse(JSON.stringify(benchmark))).toEqual(benchmark);
    expect(await parse(`\uFEFF${EVERY_KEY.replaceAll('\n', '\r\n')}`)).toEqual(benchmark);
    expect(benchmark).toMatchObject({
      model: 'gpt-5-mini',
      connectors: [
        { name: 'tracker', connector: null },
        { name: 'files', connector: { args: ['server.js', '8080'] } },
      ],
      prompts: [{ id: '007' }, { text: 'Where is my order?', turns: ['Where is my order?', '1042'] }],
    });
    expect(benchmark.prompts.map(({ asserts }) => asserts[0].type)).toEqual(['max_steps', 'max_steps']);
  });

  it.each(['404', '1.10', '007', '1e3', '0x1F', 'True', '2026-01-02', '12345678901234567890'])(
    'keeps %s as it was typed',
    async (typed) => {
      const mocks = `mocks: [{tool: t, match: {id: ${typed}}, result: ${typed}}]`;
      const benchmark = await parse(`${mocks}\n${withAssert(`{type: response_contains, value: ${typed}}`)}`);
      expect(benchmark).toMatchObject({
        mocks: [{ match: { id: typed }, result: typed }],
        prompts: [{ asserts: [{ value: typed }] }],
      });
    },
  );

  it.each([
    [withKeys('max_iteration: 3'), /^b\.yaml:2: .*Did you mean "max_iterations"/],
    [withKeys('min_pass_rate: 90'), /^b\.yaml:2: .*90% is written 0\.9/],
    [withKeys('trials: 0'), /^b\.yaml:2: trials: should be at least 1/],
    [withKeys('skills: [{path: a, env: [KEY=secret]}]'), /^b\.yaml:2: .*name of a variable/],
    [withKeys('allow_hosts: [example.com/api]'), /^b\.yaml:2: .*no path/],
    [withKeys('connectors:\n  files: {comand: x}'), /b\.yaml:3: .*Did you mean "command"/],
    [withKeys('connectors:\n  files: {command: x, url: y}'), /^b\.yaml:3: .*either "command" or "url"/],
    [withKeys('connectors: [a, a]'), /^b\.yaml:2: .*"a" is listed twice/],
    [withKeys('mocks: [{tool: t}]'), /^b\.yaml:2: .*needs exactly one of/],
    [withKeys('mocks: [{tool: t, status: 500}]'), /^b\.yaml:2: .*only http_request has a status/],
    [withKeys('mocks: [{tool: t, result: x, connector: trackr}]'), /^b\.yaml:2: .*not under "connectors"/],
    [withKeys('schedule: daily'), /^b\.yaml:2: .*five fields/],
    [withKeys('schedule: 0 25 * * *'), /^b\.yaml:2: schedule: .*25/],
    ['model: m\nprompts:\n  - text: Where is order #1042?', /^b\.yaml:3: .*comment.*quotes/],
    [withAssert('type: response_contains\n        value: order #1042'), /^b\.yaml:6: .*comment.*quotes/],
    ['model: m\nprompts:\n  - turns:\n      - Hi\n      - Cancel order #1042', /^b\.yaml:5: .*comment.*quotes/],
    ['model: m\nprompts:\n  - text: Post it to #kitchen', /^b\.yaml:3: prompts\[0\]\.text: .*"#kitchen"/],
    ['model: m\r\nprompts:\r\n  - text: Press the # key\r\n', /^b\.yaml:3: .*"# key"/],
    [withKeys('system_prompt: Write in C or F #strictly'), /^b\.yaml:2: system_prompt: .*comment/],
    [withKeys('mocks:\n  - tool: t\n    result: Sent to #ops'), /^b\.yaml:4: .*"#ops"/],
    [withAssert('type: response_contains\n        value: #ff0000'), /^b\.yaml:6: .*"#ff0000"/],
    [withAssert('type: tool_arguments\n        tool: t\n        match:\n          to: #ops'), /^b\.yaml:8: .*"#ops"/],
    [withAssert('{type: response_contains, value: order #12}'), /On line 5, " #" starts a comment/],
    [withAssert('{type: json_schema, schema: {format: datetime}}'), /^b\.yaml:5: .*Did you mean "date-time"/],
    ['prompts: [{text: Hi}]', /"model" is missing/],
    ['model: m\nprompts: []', /^b\.yaml:2: .*at least one prompt/],
    ['model: m\nprompts:\n  - id: a\n', /^b\.yaml:3: .*needs "text"/],
    ['model: m\nprompts:\n  - {id: a, text: A}\n  - {id: a, text: B}', /^b\.yaml:4: .*duplicate id "a": prompt 1/],
    [withAssert('{type: tool_caled, tool: t}'), /^b\.yaml:5: .*Did you mean "tool_called"/],
    [withAssert('{type: tool_called, tool: t, time: 1}'), /^b\.yaml:5: .*Did you mean "times"/],
    [withAssert('{type: tool_called, tool: t, times: 1, times_max: 2}'), /^b\.yaml:5: .*not both/],
    [withAssert('{type: tool_called, tool: t, times_min: 3, times_max: 2}'), /^b\.yaml:5: .*never pass/],
    [withAssert('{type: response_contains, value: ""}'), /^b\.yaml:5: .*empty text is in everything/],
    [withAssert('{type: regex, value: "(a)\\\\1"}'), /^b\.yaml:5: .*RE2/],
    [withAssert('{type: json_schema, schema: {requird: [a]}}'), /^b\.yaml:5: .*JSON Schema.*requird/],
    [
      `common_asserts:\n  - {type: regex, value: "("}\n${withAssert('{type: regex, value: "["}')}`,
      /^b\.yaml:2: .*\nb\.yaml:7: /,
    ],
  ])('names the line and the cause of mistake %#', async (text, message) => {
    await expect(parse(text)).rejects.toThrow(message);
  });

  it('refuses a file over a limit', async () => {
    await expect(parse('#'.repeat(10 * 2 ** 20 + 1))).rejects.toThrow('limit of 10 MB');
    await expect(parse(`model: m\nprompts:\n${'- text: a\n'.repeat(50_001)}`)).rejects.toThrow('50,000 prompts');
  });

  it('reads a damaged file or says where it is damaged', async () => {
    const damage = fc.tuple(
      fc.nat(EVERY_KEY.length),
      fc.nat(20),
      fc.constantFrom('', ':', '\n', '- ', '{', '"', 'null'),
    );
    await fc.assert(
      fc.asyncProperty(damage, async ([at, length, text]) => {
        const outcome = await parse(EVERY_KEY.slice(0, at) + text + EVERY_KEY.slice(at + length)).catch(
          (error) => error,
        );
        if (outcome instanceof Error) expect(outcome.message).toMatch(/^b\.yaml:\d+: /);
        else expect(outcome.prompts.length).toBeGreaterThan(0);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe('default prompt ids', () => {
  it('depend on the words alone', async () => {
    const [id] = await idsOf({ text: 'How many products do we list?' });
    expect(id).toMatch(/^how-many-products-do-we-[\da-f]{6}$/);
    expect((await idsOf({ text: 'Other' }, { text: ' How many  products\ndo we list?\n', split: 'test' }))[1]).toBe(id);
  });

  it('keep apart prompts that begin alike or repeat', async () => {
    const texts = ['a b c d e f', 'a b c d e g', 'a b c d e f', '?', '商品'];
    expect(new Set(await idsOf(...texts.map((text) => ({ text })))).size).toBe(5);
  });
});

describe('the published JSON Schema', () => {
  const published = JSON.parse(readFileSync(packagePath('docs', 'benchmark.schema.json'), 'utf8'));

  it('is current (npm run schema:generate)', () => {
    expect(published).toEqual(JSON.parse(benchmarkJsonSchema()));
  });

  it('accepts a correct file and marks a misspelt key', () => {
    const validate = new Ajv({ strict: false }).compile(published);
    expect(validate(load(EVERY_KEY)), JSON.stringify(validate.errors)).toBe(true);
    expect(validate(load(withKeys('trails: 3')))).toBe(false);
  });
});

it.each(['Hi # 1 of 3', 'Hi  #greeting', 'Hi # a greeting\n    id: a #first', 'Hi    #1 of 3', '"Hi" #1'])(
  'takes what follows in `text: %s` for a comment',
  async (line) => {
    const { prompts } = await parseBenchmark(`model: m\nprompts:\n  - text: ${line}\n`, 'b.yaml');
    expect(prompts[0].text).toBe('Hi');
  },
);

it.each([
  ['{ command: python3 agent.py }', 'agent.command: should be a list'],
  ['{ command: [a], comand: [b] }', 'agent.comand: unknown key'],
  ['claude', 'Did you mean "claude-code"?'],
])('says what is wrong with the agent %s', async (agent, message) => {
  await expect(parse(withKeys(`agent: ${agent}`))).rejects.toThrow(message);
});

it.each(['Hi #TODO: reword', 'Hi ## a note', 'Take plan a # the cheap one', 'Cancel the order # 3 trials'])(
  'loads a text with the comment in %s',
  async (text) => {
    const { prompts } = await parseBenchmark(`model: m\nprompts:\n  - text: ${text}`, 'b.yaml');
    expect(prompts[0].text).toBe(text.split(' #')[0]);
  },
);
