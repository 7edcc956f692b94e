import { describe, expect, it } from 'vitest';
import { readCapture } from '@/core/captures/read-capture';
import { CLIENT_NAMES } from '@/core/clients/profiles';
import { jsonLines } from '@/core/importers/fixtures/read-text';
import { CLIENTS } from './clients';

const SETUP = {
  model: 'm',
  dialect: 'gemini',
  relay: '',
  key: '',
  token_variable: null,
  home: '/h',
  folder: '/w',
  skills: ['tally'],
  servers: [],
  system_prompt: '',
};

/** One model call for each `[name, input, result]`, and one that brings the last result. */
function exchanges(...calls) {
  const asked = calls.map(([name, input], index) => ({ type: 'custom_tool_call', call_id: `c${index}`, name, input }));
  const answered = calls.map(([, , output], index) => [
    asked[index],
    { type: 'custom_tool_call_output', call_id: `c${index}`, output },
  ]);
  return [...calls, null].flatMap((_, index) => {
    const response = { object: 'response', output: asked.slice(index, index + 1) };
    return readCapture({ request: { input: answered.slice(0, index).flat() }, response }).exchanges;
  });
}

const read = (client, events, ...calls) => CLIENTS[client].read(SETUP, '', jsonLines(events), exchanges(...calls));

describe("a turn's output", () => {
  it("of Claude Code tells a failure by the client's flag, and counts an exit code that it excuses", () => {
    const result = (tool_use_id, content, fields, tool_use_result) => ({
      message: { content: [{ type: 'tool_result', tool_use_id, content, ...fields }] },
      tool_use_result,
    });
    const events = [
      result('c0', 'Exit code 3\noops', { is_error: true }),
      result('c1', 'Error: a line of the log'),
      result('c2', '', { is_error: false }, { returnCodeInterpretation: 'No matches found' }),
      { type: 'result', is_error: false, result: '42' },
    ];
    expect(
      read('claude-code', events, ['Bash', {}, ''], ['mcp__a__log', {}, 'Error: a line of the log'], ['Bash', {}, '']),
    ).toMatchObject({
      reply: '42',
      error: null,
      tool_calls: [{ error: 'Exit code 3' }, { error: null }, { error: 'Exit code 1' }],
    });
  });

  it("of Codex has the commands that ran, and a sub-agent's from the requests", () => {
    const command = `/bin/bash -c "echo 'a' \\"it's\\""`;
    const events = [
      { item: { id: '0', type: 'command_execution', command, status: 'in_progress' } },
      { item: { id: '0', type: 'command_execution', command, status: 'failed', exit_code: 2, aggregated_output: 'a' } },
      { item: { id: '1', type: 'collab_tool_call' } },
      { item: { id: '2', type: 'agent_message', text: '42' } },
    ];
    const { reply, tool_calls } = read(
      'codex',
      events,
      ['exec', 'await tools.exec_command({cmd: pick()})', ''],
      ['spawn_agent', {}, 'Started'],
      ['exec', 'text(await tools.exec_command({cmd: "make"}))', '{"exit_code":1,"output":"No rule"}'],
    );
    expect(reply).toBe('42');
    expect(tool_calls).toMatchObject([
      { name: 'exec_command', arguments: { cmd: `echo 'a' "it's"` }, result: 'a', error: 'Exit code 2' },
      { name: 'spawn_agent' },
      { arguments: { cmd: 'make' }, result: 'No rule', error: 'Exit code 1' },
    ]);
  });

  it('of Gemini CLI has the text after the last tool, and exit codes from the requests', () => {
    const events = [
      { type: 'message', role: 'assistant', content: 'Let me see.' },
      { type: 'tool_result', tool_id: 'run_shell_command__c0', status: 'success' },
      ...['4', '2'].map((content) => ({ type: 'message', role: 'assistant', content })),
    ];
    const result = '<untrusted_context>\nOutput: oops\nExit Code: 3\n</untrusted_context>';
    expect(read('gemini', events, ['run_shell_command', {}, result])).toMatchObject({
      reply: '42',
      tool_calls: [{ result: 'Output: oops\nExit Code: 3', error: 'Exit code 3' }],
    });
  });

  it('of opencode has exit codes that its model is not told', () => {
    const state = { status: 'completed', output: 'oops', metadata: { exit: 3 }, time: { start: 5, end: 25 } };
    const parts = [
      { type: 'text', text: 'Let me see.' },
      { type: 'tool', tool: 'bash', callID: 'c0', state },
      { type: 'step-start' },
      { type: 'text', text: '42' },
    ];
    expect(
      read(
        'opencode',
        parts.map((part) => ({ part })),
        ['bash', {}, 'oops'],
      ),
    ).toMatchObject({
      reply: '42',
      tool_calls: [{ error: 'Exit code 3', duration_ms: 20 }],
    });
  });

  it.each([
    ['claude-code', { type: 'result', is_error: true, result: 'Boom' }],
    ['codex', { type: 'turn.failed', error: { message: 'Boom' } }],
    ['gemini', { type: 'result', status: 'error', error: { message: 'Boom' } }],
    ['opencode', { type: 'error', error: { name: 'APIError', data: { message: 'Boom' } } }],
  ])('of %s says why it gave up', (client, event) => {
    expect(read(client, [event])).toEqual({ reply: '', tool_calls: [], error: 'Boom' });
  });

  it.each(CLIENT_NAMES)('of %s may be broken off', (client) => {
    const turn = CLIENTS[client].read(SETUP, '', 'Warning\nnull\n{"type":"res', exchanges(['Glob', {}, 'a.txt']));
    expect(turn).toMatchObject({ reply: '', error: null, tool_calls: [{ name: 'Glob', result: 'a.txt' }] });
  });
});

it('a message that starts with a slash is a command only where it names a pinned skill', () => {
  const sent = (client, message) => CLIENTS[client].command(SETUP, message, 0);
  expect(sent('claude-code', '/tally now').input).toBe('/tally now');
  expect(sent('claude-code', '/help me').input).toBe('\u200B/help me');
  expect(sent('opencode', '/tally now')).toEqual({ args: expect.arrayContaining(['--command=tally']), input: 'now' });
});
