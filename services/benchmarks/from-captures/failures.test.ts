import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readBenchmarkFile } from '@/adapters/files/benchmark-file';
import { getCapture } from '@/services/captures/get-capture';
import { runBenchmark } from '@/services/running/run-benchmark';
import { addSkills } from '@/services/skills/add-skills';
import { assistant, callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { describeSandbox } from '@/testing/sandbox';
import { calling } from '@/testing/scripted-reply';
import { storedIds } from '@/testing/stored-captures';
import { lookupVisit, ORDERS_SKILL } from '@/testing/visits';
import { useWorkshop } from '@/testing/workshop';
import { addPrompt, offerPrompt, previewPrompt } from './add-to-benchmark';

useTestDatabase();
const workshop = useWorkshop();

const KEY = `sk-ant-api03-${'a1B2c3D4'.repeat(10)}`;
const EDIT = { file_path: '/shop/a.ts', old_string: 'one', new_string: 'two' };
const UNREAD = '<tool_use_error>File has not been read yet.</tool_use_error>';
const codex = (code, output) =>
  `Chunk ID: a1\nWall time: 0.1 seconds\nProcess exited with code ${code}\nOriginal token count: 9\nOutput:\n${output}`;

let made = 0;
const step = (tool, input, result) => [
  callsTool(`call_number_${++made}`, tool, input),
  toolResult(`call_number_${made}`, result),
];

/** One capture for each reply, as a gateway sees them. */
function traffic(messages) {
  return messages.flatMap((reply, at) =>
    reply.role === 'assistant'
      ? chatRecord({ history: messages.slice(0, at), reply, timestamp: new Date(1.77e12 + at * 1000).toISOString() })
      : [],
  );
}

async function open(records, files = {}) {
  const { root, actor } = workshop.open(files, '', '');
  const ids = await storedIds(actor, records);
  const stored = await Promise.all(ids.map((id) => getCapture(actor, id)));
  const id = stored.find(({ failure }) => failure)?.id ?? ids[0];
  const file = join(root, 'new.yaml');
  const preview = (choices = {}) => previewPrompt(actor, id, { path: 'new.yaml', ...choices });
  return {
    root,
    actor,
    id,
    preview,
    async add() {
      await addPrompt(actor, id, { path: 'new.yaml' }, (await preview()).added);
      return (await readBenchmarkFile(file)).benchmark;
    },
    async passes(...calls) {
      workshop.agent = ({ messages }) => calls[messages.filter(({ role }) => role === 'tool').length] ?? 'Done.';
      return (await runBenchmark(actor, { file, confirm: false, models: ['simulated/simulated-medium'] })).passed;
    },
  };
}

const unreadEdit = () =>
  traffic([
    { role: 'system', content: "You are a coding client, with the client's own rules." },
    user(`Rename it. My key is ${KEY}`),
    assistant('Shall I change a.ts?'),
    user('yes'),
    ...step('Edit', EDIT, UNREAD),
    ...step('Read', { file_path: '/shop/a.ts' }, 'one'),
    ...step('Edit', EDIT, 'Updated.'),
    assistant('Done.'),
  ]);

test('"yes" comes with what it answers, at no further model call, and only an agent that reads first passes', async () => {
  const { add, passes } = await open(unreadEdit());
  const benchmark = await add();
  expect(benchmark.system_prompt).toBe('');
  expect(benchmark.prompts[0]).toMatchObject({
    text: 'yes',
    history: [{ user: expect.stringMatching(/^Rename it/) }, { assistant: 'Shall I change a.ts?' }],
    asserts: [
      { type: 'tool_result_not_contains', tool: 'edit_file', value: 'File has not been read yet' },
      { type: 'tool_arguments', tool: 'edit_file', contains: 'a.ts', succeeded: true },
    ],
  });
  expect(JSON.stringify(benchmark)).not.toContain(KEY);

  expect(await passes()).toBe(false);
  expect(workshop.agent_requests).toHaveLength(1);
  expect(workshop.agent_requests[0].messages.at(-1).content).toMatch(/Shall I change a\.ts\?.*\n\nyes$/s);
  const edit = calling('edit_file', { path: '/shop/a.ts', find: 'one', replace: 'in other words' });
  const read = calling('read_file', { path: '/shop/a.ts' });
  expect(await passes(edit, read, edit)).toBe(false);
  expect(await passes(calling('edit_file', { path: 'elsewhere/a.ts', find: 'x', replace: 'y' }))).toBe(false);
  expect(await passes(read, edit)).toBe(true);
});

test('edited assertions are refused unless they fail on the capture, and for an idle agent', async () => {
  const { preview } = await open(unreadEdit());
  await expect(preview({ left_out: [0, 1] })).rejects.toThrow('no assertion');
  await expect(preview({ left_out: [0] })).rejects.toThrow('all pass on this capture');
  await expect(preview({ left_out: [0], result_lacks: 'something else' })).rejects.toThrow('all pass on this capture');
  await expect(preview({ left_out: [1] })).rejects.toThrow('does nothing would pass');
  expect((await preview({ left_out: [0], result_lacks: 'not been read' })).failing).toEqual([
    'tool_result_not_contains: any tool → "not been read"',
  ]);
});

test('a test that could not run in a benchmark is refused with the reason', async () => {
  const { root, preview } = await open(unreadEdit());
  const prompts = 'model: claude-haiku-4-5\nprompts:\n  - text: Hello\n';
  writeFileSync(join(root, 'client.yaml'), `agent: claude-code\n${prompts}`);
  writeFileSync(join(root, 'shell.yaml'), `shell: true\n${prompts}`);
  await expect(preview({ mocks: false })).rejects.toThrow('needs edit_file');
  await expect(preview({ path: 'client.yaml' })).rejects.toThrow('runs edit_file itself');
  for (const path of ['client.yaml', 'shell.yaml'])
    expect((await preview({ path, mocks: false })).added).not.toContain('mocks');
});

test("a long turn is taken over at the capture, and Codex's header and polls are no part of it", async () => {
  const running = 'Chunk ID: b2\nWall time: 1 seconds\nProcess running with session ID 77\nOutput:\nbuilding\n';
  const { add, passes } = await open(
    traffic([
      user('Build it'),
      ...Array.from({ length: 40 }, (_, at) =>
        step('exec_command', { cmd: `cat ${at}` }, codex(0, 'x'.repeat(9000))),
      ).flat(),
      ...step('exec_command', { cmd: 'make all --fast' }, running),
      ...step('write_stdin', { session_id: 77, chars: '' }, codex(2, 'make: unknown option --fast')),
      ...step('exec_command', { cmd: 'make all' }, codex(0, 'built')),
      assistant('Built.'),
    ]),
  );
  const [prompt] = (await add()).prompts;
  expect(prompt.asserts).toEqual([
    { type: 'tool_result_not_contains', tool: 'bash', value: 'make: unknown option --fast' },
    { type: 'tool_arguments', tool: 'bash', contains: 'make all', succeeded: true },
  ]);
  expect(prompt.progress.at(-1).arguments).toContain('cat 39');
  expect(JSON.stringify(prompt.progress).length).toBeLessThan(13_000);
  expect(JSON.stringify(prompt)).not.toContain('Chunk ID');
  const [wrong, right] = ['make all --fast', 'make all'].map((command) => calling('bash', { command }));
  expect(await passes(wrong, right)).toBe(false);
  expect(await passes(right)).toBe(true);
});

test('a whole conversation gives the turn that failed', async () => {
  const messages = [
    user('Hi'),
    assistant('Hello'),
    user('Ping it'),
    ...step('ping', { host: 'a' }, 'Error: no such host'),
  ];
  const { add } = await open([{ messages: [...messages, assistant('No luck'), user('Bye'), assistant('Bye')] }]);
  expect((await add()).prompts[0]).toMatchObject({
    text: 'Ping it',
    history: [{ user: 'Hi' }, { assistant: 'Hello' }],
  });
});

test('the load of a skill that this machine lacks is not offered', async () => {
  const { actor, id, preview } = await open(lookupVisit({ order: 7, path: 'order', result: 'HTTP 404\nNo' }));
  const { assertions } = await offerPrompt(actor, id);
  expect(assertions.map(({ type }) => type)).toEqual(['tool_result_not_contains', 'tool_result_contains']);
  expect((await preview({ left_out: [0] })).added).not.toContain('tool_result_not_contains');
});

test('a skill that this machine has is listed and must be loaded; a test that no mock can pass says so', async () => {
  const visit = lookupVisit({ order: 7, path: 'order', result: 'HTTP 404\nNo' });
  const { root, actor, add, preview } = await open(visit, { 'orders/SKILL.md': ORDERS_SKILL });
  await addSkills(actor, [join(root, 'orders')]);
  expect((await preview()).warnings).toEqual([expect.stringContaining('No recorded call shows')]);
  const { skills, prompts } = await add();
  expect(skills).toMatchObject([{ name: 'orders' }]);
  expect(prompts[0].asserts[0]).toEqual({ type: 'skill_loaded', skill: 'orders' });
  expect(prompts[0].progress).toBeUndefined();
});

test.each([
  [
    'provider failed',
    () => [
      { ...chatRecord({ history: [user('Hi')] }), response: { status: 529, body: { error: { message: 'Busy' } } } },
    ],
  ],
  [
    'passed by itself',
    () => traffic([user('Ping'), ...step('ping', {}, 'Error: busy'), ...step('ping', {}, 'pong'), assistant('Up')]),
  ],
])('the dialog and the service both say why there can be no test: %s', async (reason, records) => {
  const { actor, id, preview } = await open(records());
  expect((await offerPrompt(actor, id)).obstacle).toContain(reason);
  await expect(preview()).rejects.toThrow(reason);
});

test('a conversation that was captured from its middle keeps its earlier messages', async () => {
  const { add } = await open([{ ...unreadEdit()[2], tool_calls: [{ name: 'ping', error: 'No route to the host' }] }]);
  expect((await add()).prompts[0]).toMatchObject({ text: 'yes', history: [{}, { assistant: 'Shall I change a.ts?' }] });
});

describeSandbox('an agent that is a program', () => {
  test('gets the earlier conversation too', async () => {
    const prompts = ['Shall I go?', 'Shall I stay?'].map((assistant) => ({
      history: [{ assistant }],
      text: 'yes',
      asserts: [{ type: 'regex', value: `(?s)${assistant}.*yes` }],
    }));
    const benchmark = { model: 'simulated/simulated-medium', agent: { command: ['cat'] }, prompts };
    const run = await workshop.open({ 'b.yaml': JSON.stringify(benchmark) }, '', 'b.yaml').run();
    expect(run.passed).toBe(true);
    expect(run.prompts.map(({ id }) => id)).toEqual([
      expect.stringMatching(/^yes-\w{6}$/),
      expect.stringMatching(/^yes-\w{6}$/),
    ]);
  });
});
