import { describe, expect, it } from 'vitest';
import { readCapture } from '@/core/captures/read-capture';
import { jsonLines, readText } from '@/core/importers/fixtures/read-text';
import { at, codex } from '@/core/importers/fixtures/samples';

const read = (lines) => readText(jsonLines(lines)).records;
const call = (call_id, name, input, fields) =>
  codex.item({ type: 'function_call', call_id, name, arguments: JSON.stringify(input), ...fields });
const output = (call_id, text) => codex.item({ type: 'function_call_output', call_id, output: text });
const PARENT = [
  codex.meta('parent'),
  codex.turn('turn-1'),
  codex.says('user', 'Run the tests.'),
  codex.line('event_msg', { type: 'token_count', info: null }),
  call('c1', 'exec_command', { cmd: 'cat .codex/skills/testing/SKILL.md' }),
  call('c2', 'exec_command', { cmd: 'npm test' }),
  output('c1', 'Wall time: 0.0100 seconds\nProcess exited with code 0\nOutput:\nProcess exited with code 9'),
  codex.counts([100, 10], [100, 10]),
  output('c2', 'Wall time: 2.5 seconds\nProcess exited with code 1\nOutput:\n1 failed'),
  codex.counts([100, 10], [100, 10]),
  codex.says('assistant', 'One test fails.'),
  codex.counts([150, 20], [250, 30]),
];
const restamped = (lines) => lines.map((line) => ({ ...line, timestamp: at(50) }));
const fork = (id, parent, history, total = [450, 35]) => [
  codex.meta(id, { forked_from_id: parent }),
  ...restamped(history),
  codex.turn(`turn-of-${id}`),
  codex.counts([200, 5], total),
];

const script = (call_id, input, second) => ({
  ...codex.item({ type: 'custom_tool_call', call_id, name: 'exec', input }),
  timestamp: at(second),
});
const printed = (call_id, text) =>
  codex.item({
    type: 'custom_tool_call_output',
    call_id,
    output: `Script completed\nWall time 0.1 seconds\nOutput:\n${text}`,
  });
const completed = (second, item) =>
  codex.line('event_msg', { type: 'item_completed', started_at_ms: Date.parse(at(second)), item });
const ran = (second, command, exit_code, aggregated_output) =>
  completed(second, {
    type: 'CommandExecution',
    id: `exec-${command}`,
    command: ['/bin/bash', '-lc', command],
    exit_code,
    aggregated_output,
  });

describe('Codex logs', () => {
  it('give the calls that a script really made, in place of the script', () => {
    const [record] = read([
      codex.meta('thread'),
      script(
        'c1',
        `for (const cmd of list) await tools.exec_command({cmd});
        await tools.mcp__desk__opening_hours({day: "Mon"});
        if (late) await tools.exec_command({cmd: "never"});`,
        1,
      ),
      ran(2, 'cat ~/.agents/skills/tally/SKILL.md', 0, 'Add them up.'),
      ran(2, 'sh sum.sh', 3, 'oops'),
      completed(2, {
        type: 'McpToolCall',
        id: 'exec-3',
        server: 'desk',
        tool: 'opening-hours',
        arguments: { day: 'Mon' },
        status: 'failed',
        result: { content: [{ type: 'text', text: 'No such desk' }], isError: true },
        duration: { secs: 1, nanos: 5e8 },
      }),
      printed('c1', ''),
      codex.counts([100, 10], [100, 10]),
    ]);
    expect(record.skills).toEqual([{ name: 'tally' }]);
    expect(readCapture(record).tool_calls).toMatchObject([
      { name: 'exec_command', result: 'Add them up.', error: null },
      { name: 'exec_command', arguments: { cmd: 'sh sum.sh' }, result: 'oops', error: 'Exit code 3' },
      { name: 'mcp__desk__opening-hours', error: 'No such desk', duration_ms: 1500 },
    ]);
  });

  it('give the end of a long command to the script that started it', () => {
    const records = read([
      codex.meta('thread'),
      script('c1', 'text(await tools.exec_command({cmd: "make"}))', 1),
      printed('c1', '{"wall_time_seconds":10,"session_id":7,"output":""}'),
      codex.counts([100, 10], [100, 10]),
      script('c2', 'text(await tools.clock__curr_time({}))', 20),
      ran(2, 'make', 2, 'No rule'),
      printed('c2', 'noon'),
      codex.counts([100, 10], [200, 20]),
    ]);
    expect(records.map((record) => readCapture(record).tool_calls)).toMatchObject([
      [{ name: 'exec_command', result: 'No rule', error: 'Exit code 2' }],
      [{ name: 'clock__curr_time', result: 'noon', error: null }],
    ]);
  });

  it('give one record a usage event that moves the total', () => {
    expect(read(PARENT)).toMatchObject([
      {
        origin: 'codex',
        session: 'parent',
        project: 'shop',
        model: 'gpt-5.1-codex',
        usage: { input_tokens: 100, cache_read_tokens: 40, output_tokens: 10, reasoning_tokens: 2 },
        skills: [{ name: 'testing' }],
      },
      { usage: { input_tokens: 150 }, request: { input: [{ call_id: 'c1' }, { call_id: 'c2' }] } },
    ]);
  });

  it('attach results written before or after the usage, with exit code and time', () => {
    expect(readCapture(read(PARENT)[0]).tool_calls).toMatchObject([
      { error: null, duration_ms: 10 },
      { arguments: { cmd: 'npm test' }, error: 'Exit code 1', duration_ms: 2500 },
    ]);
  });

  it("name an MCP tool by its server, and keep the server's error flag", () => {
    const [record] = read([
      codex.meta('one'),
      call('c1', 'count', {}, { namespace: 'mcp__shop__' }),
      codex.counts([100, 10], [100, 10]),
      codex.line('event_msg', {
        type: 'mcp_tool_call_end',
        call_id: 'c1',
        duration: { secs: 1, nanos: 5e8 },
        result: { Ok: { isError: true, content: [{ type: 'text', text: 'No such product' }] } },
      }),
      output('c1', 'No such product'),
    ]);
    expect(record.tool_calls).toMatchObject([{ name: 'mcp__shop__count', error: true, duration_ms: 1500 }]);
  });

  it("give inherited calls their first ids, and rank the parent's copy higher", () => {
    const child = fork('child', 'parent', PARENT);
    const [original, copy, copyOfCopy] = [PARENT, child, fork('grandchild', 'child', child, [650, 40])].map(read);
    expect(copy.map((record) => record.id).slice(0, 2)).toEqual(original.map((record) => record.id));
    expect(copyOfCopy.map((record) => record.id).slice(0, 3)).toEqual(copy.map((record) => record.id));
    expect(copy[2].session).toBe('child');
    expect(original[0].revision).toBeGreaterThan(copy[0].revision);
    expect(copy[2].revision).toBeGreaterThan(copyOfCopy[2].revision);
  });

  it('leave the history that a forked sub-agent repeats with the agents that made it', () => {
    const id = (second) => `019d7d08-000${second}-7000-8000-000000000000`;
    const spawned = (own, parent) =>
      codex.meta(id(own), {
        forked_from_id: id(parent),
        source: { subagent: { thread_spawn: { parent_thread_id: id(parent) } } },
      });
    const turn = (second, text) => [
      codex.turn(id(second)),
      codex.says('user', text),
      codex.says('assistant', 'On it.'),
      codex.counts([100, 10], [100 * second, 10 * second]),
      call(`spawn-${second}`, 'spawn_agent', {}),
      output(`spawn-${second}`, 'You are the newly spawned agent.'),
    ];
    const records = read([
      spawned(4, 2),
      spawned(2, 0),
      codex.meta(id(0)),
      ...turn(1, 'Review the branch.'),
      ...turn(3, 'Review the planner.'),
      ...turn(5, 'Review its tests.'),
    ]);
    expect(records.map(({ agent }) => agent)).toEqual([undefined, id(2), id(4)]);
    expect(records[2].request.input).toMatchObject([{ content: [{ text: 'Review its tests.' }] }]);
    expect(records[2].tool_calls).toEqual([]);
  });

  it("know inherited calls without the parent's header too", () => {
    expect(read(fork('child', 'parent', PARENT.slice(1)))[1].id).toBe(read(PARENT)[1].id);
  });

  it("pass over the parent's last counts in a fork that copies no history", () => {
    const [meta, ...own] = fork('child', 'parent', []);
    expect(read([meta, PARENT.at(-1), ...own])).toMatchObject([{ usage: { input_tokens: 200 } }]);
  });

  it('keep apart equal counts in sibling forks and in unrelated sessions', () => {
    expect(read(fork('a', 'parent', PARENT))[2].id).not.toBe(read(fork('b', 'parent', PARENT))[2].id);
    expect(read([codex.meta('other'), ...PARENT.slice(1)])[0].id).not.toBe(read(PARENT)[0].id);
  });
});
