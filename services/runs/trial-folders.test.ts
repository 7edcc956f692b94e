// biome-ignore-all lint/suspicious/noTemplateCurlyInString: variables are written this way
import { chmodSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { afterEach, expect, it, vi } from 'vitest';
import { readBenchmarkFile } from '@/adapters/files/benchmark-file';
import { readBenchmarkInputs } from '@/adapters/files/benchmark-inputs';
import { readBenchmarkAtRef } from '@/adapters/git/read-at-ref';
import { SKILLS, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { gitIn } from '@/testing/git-repository';
import type { Asked } from '@/testing/mock-provider';
import { describeSandbox } from '@/testing/sandbox';
import { calling } from '@/testing/scripted-reply';
import { CHAT_STREAM_END, chatEvent, EVENT_STREAM, startUpstream } from '@/testing/upstream';
import { loadTrialRecords } from './load-trial-records';
import { loadTrials } from './load-trials';
import { runVariant } from './run-variant';

useTestDatabase();
const workspace = useBenchmarkWorkspace();
afterEach(() => vi.unstubAllEnvs());

function put(files: Record<string, string | Uint8Array>) {
  for (const [path, content] of Object.entries(files)) {
    const file = join(workspace.folder, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    if (path.endsWith('.sh')) chmodSync(file, 0o755);
  }
}

/** Runs each line of the prompt as a command, and answers with the last result. */
const runsPrompt = ({ prompt, results }: Asked) => {
  const command = prompt.split('\n')[results.length];
  return command === undefined ? (results.at(-1) ?? '') : calling('bash', { command });
};

async function run(benchmark: object, script = runsPrompt as (asked: Asked) => ReturnType<typeof calling>) {
  workspace.provider.script = script;
  workspace.write(benchmark);
  const result = await workspace.run();
  const trials = await loadTrials(result.id);
  const byId = await loadTrialRecords(trials);
  const records = Object.fromEntries(trials.map((trial) => [trial.prompt_id, byId.get(trial.capture_id)]));
  return { result, records, record: Object.values(records)[0] ?? {} };
}

describeSandbox('a trial with a folder', () => {
  it('fails a check or a setup at any of its commands, and not only at the last', async () => {
    const check = (run: string) => [{ type: 'command', run }];
    const { result } = await run({
      prompts: [
        { text: 'true', id: 'check', asserts: check('test -f missing.txt\necho checked') },
        { text: 'true', id: 'setup', setup: 'cp missing.txt in.txt\necho ready', asserts: check('true') },
        { text: 'true', id: 'handled', asserts: check('# A comment\ntest -f missing.txt || true\necho checked') },
        { text: 'true', id: 'piped', asserts: check('cat missing.txt | tail -5') },
        { text: 'true', id: 'found-early', asserts: check('seq 999999 | grep -q 7') },
        { text: 'true', id: 'unwanted', asserts: check('! seq 999999 | grep -q 7') },
        { text: 'true', id: 'first-line', asserts: check('seq 999999 | head -1') },
      ],
    });
    expect(result.prompts.map(({ passed }) => passed)).toEqual([false, null, true, false, true, false, true]);
  });

  it("runs a skill's script on its files, and keeps what it changed", async () => {
    put({
      'guide/scripts/total.sh': '#!/bin/sh\nawk -F, \'{ s += $2 } END { print s }\' "$1"\necho noted > /dev/stderr\n',
      'shop/sales.csv': 'a,40\nb,2\n',
      'shop/old.txt': 'old\n',
      'shop/notes/.keep': 'one\n',
      'checks/verify.sh': 'test "$(cat out.txt)" = 42 && grep -q done "$REPLY_FILE"',
    });
    const text = [
      '$SKILLS_DIR/guide/scripts/total.sh sales.csv > out.txt',
      'ls missing.txt',
      "rm old.txt; echo two >> notes/.keep; printf '\\0\\1' > blob; git add -A; git commit -qm work && echo done",
    ].join('\n');
    const asserts = [
      { type: 'file_exists', path: 'old.txt', negate: true },
      { type: 'file_contains', path: 'out.txt', value: '42' },
      { type: 'command', run: 'sh verify.sh', files: './checks' },
      { type: 'tool_called', tool: 'bash', times: 3 },
    ];
    const { result, record } = await run({
      skills: SKILLS,
      files: './shop',
      setup: 'git init -q',
      prompts: [{ text, asserts }],
    });
    expect(record.assertions?.filter(({ passed }) => !passed)).toEqual([]);
    expect(result).toMatchObject({ passed: true, agent: 'builtin', total_tokens: 4000 });
    expect(record.tool_calls).toMatchObject([
      { result: 'noted\n', own: true },
      { error: 'Exit code 2' },
      { error: false },
    ]);
    expect(record.file_changes).toEqual({
      omitted: 0,
      files: [
        { path: 'blob', change: 'added', size: 2, base64: 'AAE=' },
        { path: 'out.txt', change: 'added', size: 3, after: '42\n' },
        { path: 'notes/.keep', change: 'changed', size: 8, before: 'one\n', after: 'one\ntwo\n' },
        { path: 'old.txt', change: 'deleted', size: 4, before: 'old\n' },
      ],
    });
  });

  it('fails every folder assertion when the agent does nothing', async () => {
    const asserts = [
      { type: 'file_exists', path: 'out.txt' },
      { type: 'file_contains', path: 'out.txt', value: 'x' },
      { type: 'file_contains', path: 'out.txt', value: 'x', negate: true },
      { type: 'command', run: 'echo lacks out.txt; test -e out.txt' },
    ];
    const { result, record } = await run({ prompts: [{ text: 'Work', asserts }] }, () => 'Done.');
    expect(result).toMatchObject({ status: 'complete', passed: false, assertions_failed: 4 });
    expect(record.assertions?.at(-1)?.actual).toBe('exit code 1\nlacks out.txt');
  });

  it('reads, writes and edits files in the order asked', async () => {
    const calls: [string, object][] = [
      ['write_file', { path: 'a/b.txt', content: 'one $& two' }],
      ['edit_file', { path: 'a/b.txt', find: 'two', replace: '$1' }],
      ['edit_file', { path: 'a/b.txt', find: '$', replace: '' }],
      ['read_file', { path: 'a/b.txt' }],
      ['read_file', { path: '$SKILLS_DIR/guide/SKILL.md' }],
      ['read_file', { path: workspace.file }],
    ];
    const { record } = await run({ skills: SKILLS, shell: true, prompts: [{ text: 'Go' }] }, ({ results }) =>
      results.length > 0 ? 'Done.' : { calls },
    );
    expect(record.tool_calls?.slice(2).map(({ result }) => result)).toEqual([
      expect.stringContaining('occurs 2 times'),
      'one $& $1',
      expect.stringContaining('Be brief.'),
      expect.stringContaining('There is no file'),
    ]);
  });

  it('gives each prompt its own files and setup, and places listed paths by their names', async () => {
    put({ 'data/a.txt': '', 'data/deep/b.txt': '', 'other/c.txt': '' });
    const text = 'find . -type f | sort | xargs';
    const { records } = await run({
      files: ['data/a.txt', 'data/deep'],
      setup: 'echo 1 > made',
      prompts: [
        { id: 'plain', text },
        { id: 'more', text, files: [{ from: 'other/c.txt', to: 'in/d.txt' }], setup: 'mv made moved' },
      ],
    });
    expect(records.plain?.tool_calls?.[0]?.result).toBe('./a.txt ./deep/b.txt ./made\n');
    expect(records.more?.tool_calls?.[0]?.result).toBe('./a.txt ./deep/b.txt ./in/d.txt ./moved\n');
  });

  it('copies nothing that would give the test away, even from `files: .`', async () => {
    put({
      'checks/verify.sh': 'true',
      'data.txt': '',
      '.gitignore': '.env\n',
      '.env': 'KEY=1',
      'other.yaml': 'model: x\nprompts:\n  - text: a\n',
    });
    const asserts = [{ type: 'command', run: 'sh verify.sh', files: 'checks' }];
    const { record } = await run({
      skills: SKILLS,
      files: '.',
      prompts: [{ text: 'find . -type f | sort | xargs', asserts }],
    });
    expect(record.tool_calls?.[0]?.result).toBe('./.gitignore ./data.txt\n');
  });

  it('copies empty files and folders, and what git tracks in spite of a rule, from every revision alike', async () => {
    put({ '.gitignore': '*.log\nbuild\n', 'shop/todo.json': '', 'shop/app.log': 'a', 'shop/stray.log': 'b' });
    put({ 'shop/build/kept': 'c', 'shop/build/stray': 'd' });
    for (const empty of ['shop/out/deep', 'inbox']) mkdirSync(join(workspace.folder, empty), { recursive: true });
    const text = 'find . -mindepth 1 | sort | xargs';
    const benchmark = { files: 'shop', prompts: [{ text, files: ['inbox'] }] };
    workspace.write(benchmark);
    workspace.commit();
    gitIn(workspace.folder)('add', '--force', 'shop/app.log', 'shop/build/kept');
    gitIn(workspace.folder)('commit', '--message', 'Add the ignored');
    const { record } = await run(benchmark);
    expect(record.tool_calls?.[0]?.result).toBe(
      './app.log ./build ./build/kept ./inbox ./out ./out/deep ./todo.json\n',
    );

    const sides = [await readBenchmarkFile(workspace.file), await readBenchmarkAtRef(workspace.file, 'main')];
    const [now, committed] = await Promise.all(
      sides.map(async (side) => new Set(side && Object.values((await readBenchmarkInputs(side)).pinned).flat())),
    );
    expect(committed).toEqual(now);
  });

  it("copies no .env that holds a provider's key", async () => {
    vi.stubEnv('OPENAI_API_KEY', 'the-real-key');
    put({ 'shop/.env': 'OPENAI_API_KEY=the-real-key', 'shop/.env.example': 'OPENAI_API_KEY=' });
    const { record } = await run({ files: 'shop', prompts: [{ text: 'ls -A' }] });
    expect(record.tool_calls?.[0]?.result).toBe('.env.example\n');
  });

  it("lets no process or link of the agent's meet the verifier", async () => {
    put({
      'checks/verify.sh': 'sleep 0.3; test ! -e seen && test ! -L lib && test -f lib/part',
      'checks/lib/part': '',
    });
    const text =
      'ln -s /dev/null verify.sh; ln -s /tmp lib; setsid sh -c "while :; do test -f verify.sh && touch seen; sleep 0.02; done" &';
    const { result } = await run({
      shell: true,
      prompts: [
        { text, asserts: [{ type: 'command', run: 'grep -q seen verify.sh && sh verify.sh', files: 'checks' }] },
      ],
    });
    expect(result.passed).toBe(true);
  });

  it('runs again on the files that it pinned', async () => {
    put({ 'shop/a.txt': 'first' });
    const { result } = await run({
      files: 'shop',
      prompts: [{ text: 'cat a.txt', asserts: [{ type: 'response_contains', value: 'first' }] }],
    });
    rmSync(join(workspace.folder, 'shop'), { recursive: true });
    expect((await runVariant(workspace.actor, { run: result.id, purpose: 'confirmation' })).run.passed).toBe(true);
  });

  it('names the line of a path that is missing, or is a link out of its folder', async () => {
    await expect(run({ prompts: [{ text: 'a', files: 'nowhere' }] })).rejects.toThrow(
      /benchmark.yaml:7: prompts\[0\].files: There is no .*nowhere/,
    );
    put({ 'shop/a': '', secret: '' });
    symlinkSync('../secret', join(workspace.folder, 'shop/link'));
    await expect(run({ files: 'shop', prompts: [{ text: 'a' }] })).rejects.toThrow(/link that leads out of the folder/);
  });

  it('is errored, and calls no model, if its setup fails', async () => {
    const { result, record } = await run({ setup: 'echo no database; exit 3', prompts: [{ text: 'true' }] });
    expect(result.status).toBe('incomplete');
    expect(record.errored).toBe('"setup" failed (exit code 3): no database');
    expect(workspace.provider.asked).toEqual([]);
  });

  it('fails at its deadline, and when it ends its own sandbox', async () => {
    const { result, records } = await run({
      shell: true,
      trial_timeout_seconds: 2,
      prompts: [
        { id: 'slow', text: 'sleep 100' },
        { id: 'killer', text: 'kill -9 -1' },
      ],
    });
    expect(result).toMatchObject({ status: 'complete', score: 0 });
    expect(records.slow?.error).toBe('No final answer within trial_timeout_seconds (2)');
    expect(records.killer?.error).toMatch(/sandbox has ended/);
  });

  it('shows the judge what changed', async () => {
    const asserts = [{ type: 'rubric', value: 'It wrote the sum' }];
    const { result } = await run(
      { shell: true, prompts: [{ text: 'echo $((600 + 61)) > sum.txt', asserts }] },
      (asked) =>
        asked.prompt.includes('It wrote the sum')
          ? JSON.stringify({
              passed: /sum\.txt[^}]*661/.test(asked.prompt) && asked.prompt.includes('changed_files'),
              reason: 'Seen.',
            })
          : runsPrompt(asked),
    );
    expect(result.passed).toBe(true);
  });

  it("gives commands the skills' variables, and hides their values from the model and the kept files", async () => {
    process.env.SHOP_KEY = 'hunter2-hunter2';
    const text = 'echo $SHOP_KEY | tee key.txt; printf "\\0$SHOP_KEY" > key.bin; echo ${#SHOP_KEY}';
    const { record } = await run({ shell: true, skills: [{ ...SKILLS[0], env: ['SHOP_KEY'] }], prompts: [{ text }] });
    expect(record.tool_calls?.[0]?.result).toBe('${SHOP_KEY}\n15\n');
    expect(record.file_changes?.files).toEqual([
      { path: 'key.bin', change: 'added', size: 16 },
      { path: 'key.txt', change: 'added', size: 16, after: '${SHOP_KEY}\n' },
    ]);
    process.env.OPENAI_API_KEY = process.env.SHOP_KEY;
    await expect(workspace.run()).rejects.toThrow(/may not hold a provider's key.*OPENAI_API_KEY/);
    delete process.env.OPENAI_API_KEY;
  });

  it('starts a connector in each trial, in its folder', async () => {
    const script = join(process.cwd(), 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
    const connectors = [{ disk: { command: 'node', args: [script, '.'], per_trial: true } }];
    const asserts = [{ type: 'command', run: 'test "$(ls)" = "$(cat *)"' }];
    const { result } = await run(
      { connectors, prompts: ['one', 'two'].map((text) => ({ text, asserts })) },
      ({ prompt, results }) =>
        results.length > 0 ? 'Done.' : calling('write_file', { path: prompt, content: prompt }),
    );
    expect(result).toMatchObject({ passed: true, assertions_passed: 2 });
  });
});

const AGENT = `
import { readFileSync, writeFileSync } from 'node:fs';
const { OPENAI_BASE_URL, OPENAI_API_KEY, SKILLGAUGE_MODEL } = process.env;
const prompt = readFileSync(0, 'utf8');
const post = (path, body, key = OPENAI_API_KEY) =>
  fetch(OPENAI_BASE_URL + path, { method: 'POST', headers: { authorization: 'Bearer ' + key }, body: JSON.stringify(body) });
const ask = (more) => post('/chat/completions', { model: SKILLGAUGE_MODEL, messages: [{ role: 'user', content: prompt }], ...more });
const said = async () => (await (await ask()).json()).choices[0].message.content;
const tool = async (name) => {
  const [{ url }] = Object.values(JSON.parse(readFileSync(process.env.SKILLGAUGE_MCP_CONFIG)).mcpServers);
  const headers = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' };
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name } });
  return (await (await fetch(url, { method: 'POST', headers, body })).json()).result.content[0].text;
};
console.log(await eval('(async () => {' + prompt + '})()'));
`;

describeSandbox('a command agent', () => {
  const agent = { command: ['node', './agent.mjs'] };
  const runAgent = (benchmark: object, script: Parameters<typeof run>[1] = () => 'Fine.') => {
    put({ 'agent.mjs': AGENT });
    return run({ agent, ...benchmark }, script);
  };

  it('gets each turn on standard input, and its calls are signed and counted', async () => {
    process.env.MOCK_KEY = 'the-real-key';
    const providers = { mock: { base_url: workspace.provider.url, api_key_env: 'MOCK_KEY' } };
    put({ 'skillgauge.yaml': JSON.stringify({ providers, prices: { small: { input: 10, output: 10 } } }) });
    const turns = [
      'writeFileSync("a", await said())',
      'return readFileSync("a") + await said() + await tool("hours") + JSON.stringify(process.env)',
    ];
    const asserts = [
      { type: 'response_contains', value: 'Fine.Fine.Nine' },
      { type: 'response_not_contains', value: 'the-real-key' },
      { type: 'tool_called', tool: 'hours', times: 1 },
    ];
    const { result } = await runAgent({ mocks: [{ tool: 'hours', result: 'Nine' }], prompts: [{ turns, asserts }] });
    expect(result).toMatchObject({ passed: true, total_tokens: 2000, cost_usd: 0.02, agent: 'node ./agent.mjs' });
    expect(workspace.provider.asked.map(({ headers }) => headers.authorization)).toEqual(
      Array(2).fill('Bearer the-real-key'),
    );
  });

  it.each([
    ['reports them when asked', true, 110],
    ['refuses to be asked', false, expect.any(Number)],
  ])('gets the stream that it asked for, whose tokens are counted, from a host that %s', async (_, knows, tokens) => {
    const host = await startUpstream();
    const stream = chatEvent({ content: 'Fine.' }, { finish_reason: 'stop' });
    host.answer = async (request, response) => {
      const { stream_options } = (await json(request)) as { stream_options?: { include_usage: boolean } };
      if (stream_options && !knows) response.writeHead(422).end('{"error":{"message":"Unknown: stream_options"}}');
      else
        response
          .writeHead(200, EVENT_STREAM)
          .end(stream + (stream_options?.include_usage ? CHAT_STREAM_END : 'data: [DONE]\n\n'));
    };
    put({ 'skillgauge.yaml': JSON.stringify({ providers: { mock: { base_url: `${host.url}/v1` } } }) });
    const { result, record } = await runAgent({ prompts: [{ text: 'return (await ask({ stream: true })).text()' }] });
    await host.close();
    expect(record.reply_text).toBe(`${stream}data: [DONE]`);
    expect(result).toMatchObject({ passed: true, total_tokens: tokens });
  });

  it('is passed nothing but model calls', async () => {
    const text = `const replies = [post('/files', {}), post('/responses/resp_1/cancel', {}), post('/chat/completions', {}, 'other'),
      ask({ tools: [{ type: 'web_search' }] }), fetch(OPENAI_BASE_URL + '/chat/completions')];
      return (await Promise.all(replies)).map((reply) => reply.status).join()`;
    const { record, result } = await runAgent({ prompts: [{ text }] });
    expect(record.reply_text).toBe('404,404,401,400,404');
    expect(result).toMatchObject({ status: 'complete', cost_usd: 0, total_tokens: 0 });
    expect(workspace.provider.asked).toEqual([]);
  });

  it('has the middle of a very long reply left out', async () => {
    const { record } = await runAgent({ prompts: [{ text: 'return `start${"-".repeat(5e6)}end`' }] });
    expect(record.reply_text?.replace(/-+/g, '-')).toMatch(/^start-\n\[\d+ bytes left out\]\n-end$/);
  });

  it('is stopped at max_iterations, at the spending cap and by a cancel', async () => {
    const prompts = [{ text: 'for (;;) await ask()' }];
    const limited = await runAgent({ max_iterations: 3, prompts });
    expect(limited.record.error).toBe('No final answer within max_iterations (3)');
    expect(limited.result.total_tokens).toBe(3000);
    const capped = await runAgent({ max_cost_usd: 0.05, prompts });
    expect(capped.result).toMatchObject({ stop_reason: 'budget', spent_usd: 0.05 });
    expect(workspace.provider.asked).toHaveLength(8);

    const cancel = new AbortController();
    workspace.write({ agent, prompts });
    workspace.provider.script = () => {
      cancel.abort();
      return 'Fine.';
    };
    expect((await workspace.run({}, { signal: cancel.signal })).status).toBe('cancelled');
    expect(workspace.provider.asked).toHaveLength(9);
  });

  it('is errored by an outage or if it cannot start, and failed if it crashes later', async () => {
    const prompts = [
      { id: 'outage', text: 'for (;;) await ask(/* outage */)' },
      { id: 'broken', text: 'console.error("no config"); process.exit(3)' },
      { id: 'crash', text: 'await ask(); process.exit(4)' },
    ];
    const { records } = await runAgent({ max_retries: 0, prompts }, ({ prompt }) =>
      prompt.includes('outage') ? { status: 503 } : 'Fine.',
    );
    expect(records.outage?.errored).toMatch(/Refused/);
    expect(records.broken?.errored).toBe('node ./agent.mjs ended with exit code 3: no config');
    expect(records.crash).toMatchObject({ error: 'node ./agent.mjs ended with exit code 4' });
  });
});
