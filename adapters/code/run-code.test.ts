import { describe, expect, test, vi } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { createCallPolicy } from '@/core/proposals/call-policy';
import { CODE_LIMITS } from '@/core/tools/code-sandbox';
import type { TrialOptions } from '@/core/tools/toolbox';
import { toolsFor } from '@/testing/benchmark-tools';
import { listedServer } from '@/testing/connectors';

const mock = (tool: string, reply: object) => ({ connector: 'help-desk', tool, ...reply });
const DESK = {
  connectors: [{ 'help-desk': { url: 'http://127.0.0.1:1/mcp', load: 'code' } }],
  mocks: [
    mock('get-ticket', { description: 'Reads one ticket', result: { id: 7, tags: ['late'] } }),
    mock('ping', { result: 'pong' }),
    mock('close', { error: 'The ticket is locked' }),
  ],
};

async function runner(keys: object = {}, trial: TrialOptions = {}, env = {}) {
  const tools = (await toolsFor({ ...DESK, ...keys }, { env })).forTrial(trial);
  return Object.assign((code: string, signal?: AbortSignal) => tools.call('run_code', { code }, signal), { tools });
}

test('the model gets one tool, and sees only what its code logs and returns', async () => {
  const run = await runner();
  expect(run.tools.tools.map(({ name }) => name)).toEqual(['run_code', 'http_request']);
  expect(JSON.stringify(run.tools.tools[0])).toContain('\\"get-ticket\\"(): {id: number, tags: string[]}');
  const { result, inner } = await run(`
    const [a, b] = await Promise.all([tools['help-desk']['get-ticket']({ id: 7 }), tools.helpDesk.get_ticket()]);
    await tools.help_desk.ping();
    console.log('tags', a.tags, new Set([1]));
    return { id: b.id, servers: Object.keys(tools) };`);
  expect(result).toBe('tags ["late"] [1]\n{"id":7,"servers":["help-desk"]}');
  expect(inner).toMatchObject([
    { name: 'get-ticket', arguments: { id: 7 }, result: '{"id":7,"tags":["late"]}', from_code: true },
    { name: 'get-ticket', arguments: {} },
    { name: 'ping', result: 'pong' },
  ]);
  expect(inner?.[0]).not.toHaveProperty('structured');
  expect((await run.tools.call('ping', {})).error).toBe('Call ping from run_code, as tools["help-desk"].ping(…).');
});

test('it runs what models really send', async () => {
  const run = await runner();
  const ping = 'await tools.help_desk.ping()';
  const sent = {
    [`\`\`\`ts\ninterface A { a: string }\nconst a: A = { a: ${ping} as string };\nreturn a!.a;\n\`\`\``]: 'pong',
    [`async () => { return ${ping}; }`]: 'pong',
    [`async function main() { return ${ping}; }\nmain();`]: 'pong',
    [`(async () => { await new Promise((r) => setTimeout(r, 20)); console.log(${ping}); })().catch(console.error);`]:
      'pong',
    [`[1, 2].forEach(async (n) => { ${ping}; console.log(n, ${ping}); });`]: '1 pong\n2 pong',
    'await new Promise((r) => setTimeout(r, 5)); setTimeout(() => console.log("late"), 50000); return 1 // end': '1',
    [ping]: 'The code ran, and returned and logged nothing.\ntools["help-desk"].ping gave string',
    'return (await tools.searchTools("ping")).includes(".ping()")': 'true',
    'tools.help_desk.close(); return 1':
      '1\nA call that was not awaited: tools["help-desk"].close failed: The ticket is locked',
    'searchTools("read a ticket")':
      '/** Reads one ticket */\ntools["help-desk"]["get-ticket"](): {id: number, tags: string[]}',
  };
  for (const [code, result] of Object.entries(sent))
    expect(await run(code), code).toMatchObject({ result, error: null });
});

test('a mistake ends in an error that says where it is and how to fix it', async () => {
  const run = await runner();
  const mistakes = {
    'const a = 1;\nconst b = ;': 'SyntaxError: Unexpected token\n  at line 2: const b = ;',
    'import fs from "fs"; return fs': 'There are no modules',
    'const t = await tools.help_desk.get_ticket();\nreturn t.split(",")':
      'at line 2: return t.split(",")\n\ntools["help-desk"]["get-ticket"] gave {id: number, tags: string[]}',
    'console.log("first");\nawait tools.help_desk.close()':
      'Error: tools["help-desk"].close failed: The ticket is locked\n  at line 2: await tools.help_desk.close()\n\nBefore that it logged:\nfirst',
    'await tools.help_desk.get_tickets()': 'Did you mean tools["help-desk"]["get-ticket"]?',
    'await tools.desk.ping()': 'The servers are tools["help-desk"].',
    'await tools.help-desk.get-ticket()':
      'Write ["help-desk"] in place of .help-desk\nWrite ["get-ticket"] in place of .get-ticket',
    'await tools.ping()': 'Name the server too',
    'await tools.help_desk.ping("x")': 'the arguments are not a JSON object',
    'await fetch("http://127.0.0.1:1")': 'Only standard JavaScript and `tools` are available.',
    'const f = () => f() + 1; f()': 'Maximum call stack size exceeded',
    'throw { code: 4 }': '{"code":4}',
  };
  for (const [code, text] of Object.entries(mistakes)) {
    const { result, error } = await run(code);
    expect(result, code).toContain(text);
    expect(error, code).not.toBeNull();
  }
  const globals = 'return [typeof process, typeof require, typeof fetch, typeof eval, typeof WebAssembly].join()';
  expect((await run(globals)).result).toBe(Array(5).fill('undefined').join());
});

describe('limits', () => {
  test('an endless loop is stopped, and what it did before is kept', async () => {
    const run = await runner();
    const { result, inner } = await run('console.log("begun"); await tools.help_desk.ping(); for (;;) {}');
    expect(result).toMatch(/^Error: The code timed out .* endless loop\?\n\nBefore that it logged:\nbegun$/);
    expect(inner).toHaveLength(1);
    expect((await run('while (true) try { for (;;) {} } catch {}')).error).toMatch(/timed out .* endless loop/);
  });

  test('time is limited, and computing sooner than waiting', async () => {
    const waits = await runner({ tool_timeout_seconds: 0.2 });
    expect((await waits('await new Promise((r) => setTimeout(r, 9e9))')).error).toBe('The code timed out after 0.2 s.');
    const run = await runner();
    const limit = vi.spyOn(CODE_LIMITS as { compute_seconds: number }, 'compute_seconds', 'get').mockReturnValue(0.2);
    const { error } = await run('for (;;) "x".repeat(1e7)').finally(() => limit.mockRestore());
    expect(error).toBe('The code timed out after computing for 0.2 s. Does it have an endless loop?');
  });

  test('memory and output are bounded', async () => {
    const run = await runner({ max_result_chars: 100 });
    const hog = await run('const all = []; for (;;) all.push(new ArrayBuffer(8e6));');
    expect(hog.error).toBe('The code ran out of memory: it may use 128 MB.');
    const { result } = await run('for (let n = 0; n < 1000; n++) console.log("x".repeat(9999)); return "end"');
    expect(result).toBe(`${'x'.repeat(100)}\n[cut at 100 of 10000003 characters; return or log less]`);
  });

  test('many calls wait their turn, and too many are refused before they are made', async () => {
    const run = await runner();
    const many = (count: number) =>
      run(`return (await Promise.all(Array.from({ length: ${count} }, (_, n) => tools.help_desk.ping({ n })))).length`);
    const { result, inner = [] } = await many(200);
    expect(result).toBe('200');
    expect(inner.map((call) => call.arguments)).toEqual(Array.from({ length: 200 }, (_, n) => ({ n })));
    const refused = await many(3000);
    expect(refused.error).toContain('at most 1000 tool calls');
    expect(refused.inner?.length).toBeLessThanOrEqual(CODE_LIMITS.calls_at_once);
  });

  test('a cancel stops the code and the call that it waits for', async () => {
    const server = packagePath('node_modules/@modelcontextprotocol/server-everything/dist/index.js');
    const connectors = { all: { command: process.execPath, args: [server, 'stdio'], load: 'code' } };
    const canceller = new AbortController();
    const refuse = () => {
      setTimeout(() => canceller.abort(), 50);
      return null;
    };
    const run = await runner({ connectors, mocks: [] }, { refuse });
    const outcome = await run('await tools.all.triggerLongRunningOperation({ duration: 600 })', canceller.signal);
    expect(outcome).toMatchObject({ error: 'The call was cancelled.', inner: [{ error: 'The call was cancelled.' }] });
  });
});

test('inner calls are guarded: a write is refused, and a secret never reaches the code', async () => {
  const desk = { ...listedServer(), env: ['GREETING'], load: 'code' };
  const keys = {
    connectors: { desk },
    mocks: [{ tool: 'get_ticket', result: { pin: 40417788, note: 'is 40417788' } }],
  };
  const env = { GREETING: '40417788' };
  const spelt =
    'return [...JSON.stringify([await tools.desk.get_ticket(), await tools.desk.refund_order()])].join(" ")';
  const { result } = await (await runner(keys, {}, env))(spelt);
  expect(result.replaceAll(' ', '')).toBe(
    `[{"pin":"\${GREETING}","note":"is\${GREETING}"},"calledrefund_order\${GREETING}"]`,
  );

  const policy = createCallPolicy([]);
  const refused = await (await runner(keys, { refuse: policy.refuse }, env))(spelt);
  expect(refused.error).toContain('refund_order was refused');
  expect([...policy.refused]).toEqual(['refund_order']);
});

test('tools that share a name keep it in code, and servers that load another way are out of its reach', async () => {
  const [a, b] = [{ ...listedServer(), load: 'code' }, listedServer()];
  const run = await runner({ connectors: { a, b }, mocks: [] });
  expect(await run('return tools.a.get_ticket({})')).toMatchObject({ inner: [{ name: 'a__get_ticket', error: null }] });
  expect(await run('return tools.b.get_ticket({})')).toMatchObject({
    error: expect.stringContaining('There is no tools.b'),
    inner: [],
  });
  expect(run.tools.tools.map(({ name }) => name)).toContain('b__get_ticket');
});
