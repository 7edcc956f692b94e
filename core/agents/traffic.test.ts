import { describe, expect, it } from 'vitest';
import { answeredCalls, withResults } from '@/core/captures/answered-calls';
import { readCapture } from '@/core/captures/read-capture';
import { turnKeys } from '@/core/captures/turn-keys';
import { mcpText } from '@/core/clients/codex-script';
import { errorInResult } from '@/core/clients/tool-error';
import { costKeys } from '@/core/costs/cost-keys';
import { skillLoads } from '@/core/skills/loads';

const says = (role, text) => ({ type: 'message', role, content: [{ type: 'input_text', text }] });
const exec = (input) => ({ type: 'custom_tool_call', call_id: 'call_1', name: 'exec', input });
const codexCall = (input, output) => ({ request: { input }, response: { object: 'response', output } });
const loadsOf = (record) => skillLoads(record, readCapture(record)).filter(({ event }) => !event);
const command = (exit_code, output) => JSON.stringify({ wall_time_seconds: 0.1, exit_code, output });

/** The calls of a reply with this script, once the next request has brought what it printed. */
function scriptRun(script, printed, status = 'completed') {
  const output = [`Script ${status}\nWall time 0.0 seconds\nOutput:\n`, ...printed].map((text) => ({
    type: 'input_text',
    text,
  }));
  const next = codexCall([exec(script), { type: 'custom_tool_call_output', call_id: 'call_1', output }], []);
  const asked = readCapture(codexCall([], [exec(script)])).tool_calls;
  return withResults(asked, answeredCalls(readCapture(next).exchanges[0].request));
}

describe("Codex's scripts in live traffic", () => {
  const TWO = 'await Promise.allSettled([tools.exec_command({cmd: "a"}), tools["exec_command"]({"cmd": `b`})])';

  it('are read as the calls in them, each with its own result', () => {
    const script = `const patch = "*** Begin Patch"; await tools.apply_patch(patch); ${TWO}; await tools.mcp__desk__hours({day: "Mon", at})`;
    const settled = `[{"status":"fulfilled","value":${command(3, 'oops')}},{"value":${command(0, 'Error: fine')}}]`;
    const refused = '{"content":[{"type":"text","text":"No such desk"}],"isError":true}';
    expect(scriptRun(script, [settled, refused])).toMatchObject([
      { name: 'apply_patch', arguments: '*** Begin Patch', error: null },
      { name: 'exec_command', arguments: { cmd: 'a' }, result: 'oops', error: 'Exit code 3' },
      { name: 'exec_command', arguments: { cmd: 'b' }, result: 'Error: fine', error: null },
      { name: 'mcp__desk__hours', arguments: { day: 'Mon' }, error: 'No such desk' },
    ]);
  });

  it('count a failure once where the output does not tell the calls apart', () => {
    expect(scriptRun(TWO, [command(1, '')]).map(({ error }) => error)).toEqual([null, 'Exit code 1']);
    expect(scriptRun(TWO, ['Script error:\nNo shell'], 'failed').map(({ error }) => error)).toEqual([null, 'No shell']);
  });

  it.each(['tools.exec_command({cmd: ', 'text("tools.exec_command({})")', `${'['.repeat(50_000)}`])(
    'stay one call where they call nothing (%#)',
    (script) => {
      expect(scriptRun(script, ['Script error:\nx'], 'failed')).toMatchObject([
        { name: 'exec', error: expect.any(String) },
      ]);
    },
  );

  it('show the skill and the server that later calls are paid for', () => {
    const script = exec('await tools.exec_command({cmd: "cat r0/tally/SKILL.md"}); await tools.mcp__desk__hours({})');
    expect(loadsOf(codexCall([says('user', 'Total it')], [script]))).toEqual([
      { skill: 'tally', prompt: 'Total it', by_reading: true },
    ]);
    const later = codexCall([script], [says('assistant', '42')]);
    expect(loadsOf(later)).toEqual([]);
    expect(costKeys(later, readCapture(later))).toEqual({ active_skill: 'tally', mcp_server: 'desk' });
  });

  it('are offered in an item of the input, which is no message', () => {
    const tools = [{ type: 'namespace', name: 'functions', tools: [{ type: 'custom', name: 'exec' }] }];
    const { request } = readCapture(codexCall([{ type: 'additional_tools', role: 'developer', tools }], []))
      .exchanges[0];
    expect(request).toMatchObject({ tools: [{ name: 'exec' }], messages: [] });
  });
});

describe('a skill load in live traffic', () => {
  const called = (name, input) => codexCall([], [{ type: 'function_call', name, arguments: JSON.stringify(input) }]);

  it.each([
    ['skill', { name: 'tally' }, ['tally']],
    ['shell', { command: ['bash', '-lc', 'cat r0/one/SKILL.md r0/two/SKILL.md'] }, ['one', 'two']],
    ['exec_command', { cmd: 'sed -n 1,80p SKILL.md', workdir: '/.agents/skills/tally' }, ['tally']],
    ['exec_command', { cmd: 'cat > skills/tally/SKILL.md' }, []],
    ['Bash', { command: 'cat skills/tally/SKILL.md' }, []],
    ['constructor', {}, []],
  ])('is read from %s %j', (name, input, skills) => {
    expect(loadsOf(called(name, input)).map(({ skill }) => skill)).toEqual(skills);
  });

  it.each([
    '<skill>\n<name>tally</name>\n<path>/s/tally/SKILL.md</path>\nAdd.\n</skill>',
    'Base directory for this skill: /s/tally\n\nAdd.',
    'Add.\n\nBase directory for this skill: /s/tally\nRelative paths in this skill are relative to it.',
  ])('is counted once where the user names the skill (%#)', (text) => {
    const [handed, reply] = [says('user', text), says('assistant', '42')];
    expect(loadsOf(codexCall([handed], [reply]))).toMatchObject([{ skill: 'tally' }]);
    expect(loadsOf(codexCall([handed, reply, says('user', 'Thanks')], [reply]))).toEqual([]);
    expect(
      loadsOf(codexCall([{ type: 'function_call_output', call_id: 'c', output: 'Launching' }, handed], [reply])),
    ).toEqual([]);
  });
});

describe('Gemini CLI in live traffic', () => {
  it('fails a command by the exit code inside its wrapper', () => {
    const wrapped = (text) => `<untrusted_context>\n${text}\nProcess Group PGID: 9\n</untrusted_context>`;
    expect(errorInResult(wrapped('Output: oops\nExit Code: 3'))).toBe('Exit code 3');
    expect(errorInResult(wrapped('Output: Error: fine'))).toBeNull();
  });

  it('stays one session when it resumes in a folder that has changed, but not in another project', () => {
    const keys = (project, files, ...later) => {
      const context = `<session_context>\nThe project's temporary directory is: /tmp/${project}\n${files}\n</session_context>`;
      const contents = [{ role: 'user', parts: [{ text: context }, { text: 'Total it' }] }, ...later];
      const response = { candidates: [{ content: { role: 'model', parts: [{ text: '42' }] } }] };
      return turnKeys(readCapture({ request: { contents }, response }).exchanges[0], 'team', undefined);
    };
    const later = [
      { role: 'model', parts: [{ text: '42' }] },
      { role: 'user', parts: [{ text: 'Again' }] },
    ];
    const { turn_key } = keys('shop', 'sales.csv');
    expect(keys('shop', 'sales.csv out.txt', ...later).parent?.turn_keys).toContain(turn_key);
    expect(keys('farm', 'sales.csv', ...later).parent?.turn_keys).not.toContain(turn_key);
  });
});

it('keeps the structured content that an MCP tool gives Codex beside its text', () => {
  const content = [{ type: 'text', text: 'Found 1.' }];
  expect(mcpText({ content, structured_content: { items: ['rye'] } })).toBe('Found 1.\n{"items":["rye"]}');
  expect(mcpText({ content, structured_content: null })).toBe('Found 1.');
});
