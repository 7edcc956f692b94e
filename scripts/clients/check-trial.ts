// One benchmark for every agent: its skill's script totals a file, and the agent calls a connector, runs a command
// that fails, writes a file and takes a second turn. Changes to the script are then run against that trial.
import assert from 'node:assert/strict';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '@/adapters/package-files';
import { readCapture } from '@/core/captures/read-capture';
import type { ClientName } from '@/core/clients/profiles';
import { listedServer } from '@/testing/connectors';
import { commitFolder } from '@/testing/git-repository';
import { providerVariables } from '@/testing/real-clients';
import { type CliResult, runCli } from '@/testing/run-cli';
import { type ScriptedModel, type Step, startScriptedModel } from '@/testing/scripted-model';
import { tempFolder } from '@/testing/temp-folder';

const DESCRIPTION = 'Totals the sales of a shop.';
const SYSTEM_PROMPT = 'Sign as @desk, and keep $HOME tidy.';
const SECRET = 'till-4f9a61c07b';
const FAILING = 'echo No such ledger >&2; exit 3';

const PLAN: Step[] = [
  { load: 'tally' },
  { run: '"$SKILLS_DIR/tally/scripts/total.sh" sales.csv' },
  { run: FAILING },
  { call: 'opening_hours', server: 'desk' },
  { say: 'The total is 42.' },
  { write: 'note.txt', content: 'Sold 42\n' },
  { say: 'I have left a note.' },
];

const BENCHMARK = {
  model: 'gpt-5.4-mini',
  agent: { command: ['node', './agent/agent.mjs'] },
  system_prompt: SYSTEM_PROMPT,
  skills: [{ path: './tally/SKILL.md', env: ['TILL_KEY'] }],
  connectors: ['desk'],
  files: './shop',
  // Never called. With a host allowed, the trial has proxy variables, which a client must both pass on and survive.
  allow_hosts: ['shop.test'],
  prompts: [
    {
      turns: ['--- Total the sales.', '/notes is too far away: leave a note here.'],
      asserts: [
        { type: 'skill_loaded', skill: 'tally' },
        { type: 'tool_order', tools: ['read_skill', 'bash', 'opening_hours'] },
        { type: 'tool_arguments', tool: 'bash', match: { command: FAILING } },
        { type: 'tool_result_contains', tool: 'bash', value: 'Totalled 42' },
        { type: 'tool_called', tool: 'opening_hours', times: 1 },
        { type: 'file_contains', path: 'total.txt', value: '42' },
        { type: 'file_contains', path: 'note.txt', value: 'Sold 42' },
        { type: 'command', run: 'test "$(ls -A | xargs)" = "note.txt sales.csv total.txt"' },
        { type: 'response_contains', value: 'left a note' },
      ],
    },
  ],
};

function workspace(): string {
  const folder = tempFolder({
    'skillgauge.yaml': JSON.stringify({ connectors: { desk: listedServer() } }),
    'benchmark.yaml': JSON.stringify(BENCHMARK),
    'agent/agent.mjs': readFileSync(packagePath('scripts/clients/command-agent.mjs')),
    'shop/sales.csv': 'tea,40\nbuns,2\n',
    'tally/SKILL.md': `---\nname: tally\ndescription: ${DESCRIPTION}\n---\nRun scripts/total.sh on the file.\n`,
    'tally/scripts/total.sh': `#!/bin/sh
[ -n "$TILL_KEY" ] && [ -n "$HTTP_PROXY" ] || exit 9
awk -F, '{ sum += $2 } END { print sum }' "$1" > total.txt
echo "Totalled $(cat total.txt) with $TILL_KEY"
`,
  });
  chmodSync(join(folder, 'tally/scripts/total.sh'), 0o755);
  commitFolder(folder);
  return folder;
}

/** A trial of a `should_trigger` case ends with the agent's first reply, whether that loads the skill or begins without it. */
export async function checkChoice(agent: ClientName, name: string, PATH: string): Promise<void> {
  const cases = [true, false].map((should_trigger) => ({ query: `Load: ${should_trigger}`, should_trigger }));
  const model = await startScriptedModel((prompt) =>
    prompt.includes('true') ? PLAN : [{ run: 'sleep 600' }, ...PLAN],
  );
  const options = { cwd: workspace(), home: tempFolder(), env: { ...providerVariables(model), PATH } };
  writeFileSync(join(options.cwd, 'tally/eval_set.json'), JSON.stringify(cases));
  const args = ['run', 'tally/eval_set.json', '--agent', agent, '--model', name, '--json'];
  const ran = await runCli(args, options).finally(model.close);
  assert.equal(ran.code, 0, `${agent}: ${ran.stderr}${ran.stdout}`);
  assert.deepEqual([ran.json().score, model.billed.length], [100, cases.length]);
  console.log(`${agent} on ${name}: stopped at its choice of a skill, after one call`);
}

/** Every call is replayed while the script prints the same, and none that comes after it prints something else. */
async function checkReplay(
  agent: string,
  model: ScriptedModel,
  folder: string,
  run: (...options: string[]) => Promise<CliResult>,
): Promise<void> {
  const calls = model.billed.length;
  const script = join(folder, 'tally/scripts/total.sh');
  const before = readFileSync(script, 'utf8');
  const changes = [
    { change: 'prints the same', text: `${before}# Tidied.\n`, replayed: calls },
    { change: 'prints more', text: `${before}echo Thank you\n`, replayed: 2 },
  ];
  for (const { change, text, replayed } of changes) {
    writeFileSync(script, text);
    model.billed.length = 0;
    const ran = await run('--against', 'main');
    assert.equal(ran.code, 0, `${agent}: ${ran.stderr}${ran.stdout}`);
    const { replayed_calls, model_calls, score } = ran.json();
    assert.deepEqual(
      { replayed_calls, model_calls, live: model.billed.length, score },
      { replayed_calls: replayed, model_calls: calls, live: calls - replayed, score: 100 },
    );
    console.log(`${agent}: ${replayed_calls} of ${model_calls} calls replayed for a script that ${change}`);
  }
}

export async function checkTrial(
  agent: ClientName | 'builtin' | 'command',
  name: string,
  PATH?: string,
): Promise<void> {
  const model = await startScriptedModel(PLAN);
  const env = { ...providerVariables(model), TILL_KEY: SECRET, ...(PATH && { PATH }) };
  const options = { cwd: workspace(), home: tempFolder(), env };
  const choice = agent === 'command' ? [] : ['--agent', agent];
  const runWith = (...more: string[]): Promise<CliResult> =>
    runCli(['run', 'benchmark.yaml', ...choice, '--model', name, '--json', ...more], options);
  const ran = await runWith();
  assert.equal(ran.code, 0, `${agent}: ${ran.stderr}${ran.stdout}`);
  const run = ran.json();
  assert.deepEqual([run.assertions_passed, run.score], [BENCHMARK.prompts[0]?.asserts.length, 100]);

  const billed = model.billed.reduce((sum, call) => sum + call.input_tokens + call.output_tokens, 0);
  assert.equal(run.total_tokens, billed, `${agent}: the run has other tokens than the model billed`);
  assert.deepEqual([...new Set(model.billed.map((call) => call.model))], [name]);
  const { tool_calls } = readCapture((await runCli(['export', '--run', run.id], options)).json());
  // Claude Code searches for a connector's tool before it calls it.
  const searches = tool_calls.filter((call) => call.name === 'ToolSearch').length;
  assert.equal(model.billed.length, PLAN.length + searches, `${agent} made a call of its own`);
  const failed = tool_calls.filter(({ error }) => error !== null);
  assert.deepEqual(
    failed.map((call) => [call.name, call.arguments]),
    [['bash', { command: FAILING }]],
  );

  const sent = JSON.stringify(model.billed.at(-1)?.request);
  assert.ok(sent.includes(SYSTEM_PROMPT), `${agent} did not send the system prompt`);
  assert.ok(agent === 'command' || sent.includes(DESCRIPTION), `${agent} did not list the skill's description`);
  assert.ok(!sent.includes(SECRET), `${agent} sent a variable's value to the model`);
  console.log(`${agent} on ${name}: passed, with all ${billed} tokens of ${model.billed.length} calls counted`);
  await checkReplay(agent, model, options.cwd, runWith);
  await model.close();
}

/** A connector with `load: code` reaches the client as `run_code`, and the code's calls are the trial's. */
export async function checkCode(agent: ClientName, name: string, PATH: string): Promise<void> {
  const code = 'return (await tools.desk.opening_hours()).toUpperCase()';
  const model = await startScriptedModel([
    { call: 'run_code', server: 'tools', arguments: { code } },
    { say: 'Done.' },
  ]);
  const asserts = [
    { type: 'tool_called', tool: 'run_code', times: 1, succeeded: true },
    { type: 'tool_order', tools: ['run_code', 'opening_hours'] },
    { type: 'tool_called', tool: 'opening_hours', times: 1 },
  ];
  const benchmark = {
    model: name,
    agent,
    connectors: { desk: { ...listedServer(), load: 'code' } },
    prompts: [{ text: 'When?', asserts }],
  };
  const cwd = tempFolder({ 'benchmark.yaml': JSON.stringify(benchmark) });
  const options = { cwd, home: tempFolder(), env: { ...providerVariables(model), PATH } };
  const ran = await runCli(['run', 'benchmark.yaml', '--json'], options).finally(model.close);
  assert.equal(ran.code, 0, `${agent}: ${ran.stderr}${ran.stdout}`);
  const sent = JSON.stringify(model.billed.at(-1)?.request);
  assert.ok(sent.includes('CALLED OPENING_HOURS'), `${agent} did not send what the code returned`);
  assert.ok(!sent.includes('called opening_hours'), `${agent} sent an inner call's result`);
  assert.ok(sent.includes('you call from run_code: desk'), `${agent} did not name the server`);
  assert.ok(sent.includes('refund_order('), `${agent} did not send the signatures`);
  console.log(`${agent} on ${name}: ran code against a connector`);
}
