import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { useTestDatabase } from '@/testing/database';
import { commitFolder } from '@/testing/git-repository';
import { startMockProvider } from '@/testing/mock-provider';
import { runCli } from '@/testing/run-cli';
import { describeSandbox } from '@/testing/sandbox';
import { calling } from '@/testing/scripted-reply';
import { tempFolder } from '@/testing/temp-folder';
import { chatReply, startUpstream } from '@/testing/upstream';

const database = useTestDatabase();

/** Follows the starter skill, and answers with what the API said. */
function nextReply(messages) {
  if (!JSON.stringify(messages.find(({ role }) => role === 'user')).includes('1042')) return chatReply('144');
  const results = messages.filter(({ role }) => role === 'tool');
  const call = [
    { name: 'read_skill', arguments: '{"name": "order-status"}' },
    { name: 'http_request', arguments: '{"url": "$ORDERS_URL/orders/1042"}' },
  ][results.length];
  if (call === undefined) return chatReply(results.at(-1).content);
  const reply = JSON.parse(chatReply(''));
  reply.choices[0].message.tool_calls = [{ id: `call_${results.length}`, type: 'function', function: call }];
  return JSON.stringify(reply);
}

it('creates a workspace whose benchmark needs only a model', async ({ onTestFinished }) => {
  const model = await startUpstream();
  model.answer = async (request, response) => {
    const reply = nextReply((await json(request)).messages);
    response.setHeader('content-type', 'application/json').end(reply);
  };
  onTestFinished(model.close);
  const cwd = tempFolder();
  expect((await runCli(['init'], { cwd })).stdout).toContain('skillgauge run benchmark.yaml');

  const env = { DATABASE_URL: database.url, OPENAI_API_KEY: 'dummy', OPENAI_BASE_URL: model.url };
  const run = await runCli(['run', 'benchmark.yaml', '--json'], { cwd, env });
  expect(run.json(), run.stderr).toMatchObject({
    status: 'complete',
    passed: true,
    skills: [{ name: 'order-status', version: 1 }],
  });
});

it.each([
  [[], {}, { ANTHROPIC_API_KEY: 'dummy' }, 'claude-haiku-5-5'],
  [[], { 'skillgauge.yaml': 'model: gemini-4-neon' }, { OPENAI_API_KEY: 'dummy' }, 'gemini-4-neon'],
  [['--model', 'azure/a #1'], { 'skillgauge.yaml': 'model: gemini-4-neon' }, {}, '"azure/a #1"'],
])('with %j, %j and %j, names the model %s', async (args, files, env, model) => {
  const cwd = tempFolder(files);
  await runCli(['init', ...args], { cwd, env });
  expect(readFileSync(join(cwd, 'benchmark.yaml'), 'utf8')).toContain(`\nmodel: ${model} #`);
});

it('never overwrites', async () => {
  const cwd = tempFolder({ 'team/benchmark.yaml': 'mine' });
  const { created, kept } = (await runCli(['init', 'team', '--json'], { cwd })).json();
  expect([created.length, kept]).toEqual([3, ['benchmark.yaml']]);
  expect(readFileSync(join(cwd, 'team/benchmark.yaml'), 'utf8')).toBe('mine');
});

describeSandbox('the example with a script', () => {
  it('passes, and fails against main once the script is broken or cannot be run', async ({ onTestFinished }) => {
    const model = await startMockProvider(({ prompt, results: [skill, output] }) => {
      const [columns, file] = prompt.includes('units')
        ? ['product units', 'units.csv']
        : ['region revenue', 'totals.csv'];
      const command = `$SKILLS_DIR/csv-totals/scripts/totals.mjs sales.csv ${columns} > ${file}; sed -n 2p ${file}`;
      return skill === undefined
        ? calling('read_skill', { name: 'csv-totals' })
        : (output ?? calling('bash', { command }));
    });
    onTestFinished(model.close);
    const options = {
      cwd: tempFolder(),
      env: { DATABASE_URL: database.url, OPENAI_API_KEY: 'dummy', OPENAI_BASE_URL: model.url },
    };
    const { benchmark } = (await runCli(['init', '--script', '--json'], options)).json();
    const run = await runCli(['run', benchmark, '--json'], options);
    expect(run.json(), run.stderr).toMatchObject({ passed: true, score: 100, assertions_passed: 7 });

    commitFolder(options.cwd);
    const script = join(options.cwd, 'skills/csv-totals/scripts/totals.mjs');
    const text = readFileSync(script, 'utf8');
    for (const [content, mode] of [
      [text.replace('?? 0) +', '?? 0) -'), 0o755],
      [text, 0o644],
    ] as const) {
      writeFileSync(script, content);
      chmodSync(script, mode);
      const gate = await runCli(['run', benchmark, '--against', 'main', '--json'], options);
      expect([gate.code, gate.json().comparison.verdict]).toEqual([1, 'regressed']);
    }
  });
});
