import { describe, expect, it } from 'vitest';
import { readCapture } from '@/core/captures/read-capture';
import { jsonLines, readText } from '@/core/importers/fixtures/read-text';
import { claude, codex, gemini } from '@/core/importers/fixtures/samples';
import { readEvents } from './read-events';
import { splitTurns } from './split-turns';

// The fixtures are model-written, in the shapes that the clients send and log.

/** Each turn as its message, its number of calls and its signals. */
function turnsOf(records) {
  const calls = records.map((record) => {
    const capture = readCapture(record);
    const { agent = null, partial = false } = record;
    return { agent, partial, failure_kind: capture.failure?.kind ?? null, events: readEvents(record, capture) };
  });
  const textAt = ({ call, index }) => call.events[index]?.text;
  return splitTurns(calls).map(({ prompt, calls, signals }) => [
    prompt && textAt(prompt),
    calls.length,
    ...signals.map((signal) => [signal.kind, textAt(signal)].filter(Boolean).join(': ')),
  ]);
}

const logged = (...lines) => readText(jsonLines(lines)).records;
const titlesOf = (records) =>
  records
    .flatMap((record) => readEvents(record, readCapture(record)))
    .flatMap((e) => (e.type === 'title' ? e.text : []));

const CLAUDE_SUMMARY = 'This session is being continued from a previous conversation that ran out of context. One';
const CLAUDE_REFUSAL =
  "The user doesn't want to proceed with this tool use. The tool use was rejected. To tell you how to proceed, the user said:\nuse pnpm";
const CODEX_SUMMARY = 'Another language model started to solve this problem and produced a summary.';
const GEMINI_SUMMARY = '<state_snapshot>The cart is half done.</state_snapshot>';
const GEMINI_REFUSAL = '[Operation Cancelled] Reason: User denied execution.';
const OPENCODE_REFUSAL = 'The user rejected permission to use this specific tool call with the following feedback: no';

describe('in a log', () => {
  it("of Claude Code: typed commands are the person's, and skills' texts and briefs are not", () => {
    const records = logged(
      claude.user(
        '<command-message>review</command-message>\n<command-name>/review</command-name><command-args>12</command-args>',
      ),
      claude.user('Review the pull request.', { isMeta: true }),
      claude.reply('m1', claude.toolUse('t1', 'Bash'), 5),
      claude.user('Count the files', { agentId: 'a1' }),
      claude.reply('m2', claude.text('Three.'), 5, { agentId: 'a1' }),
      claude.result('t1', CLAUDE_REFUSAL, true),
      claude.reply('m3', claude.text('Very well.'), 5),
      claude.user(CLAUDE_SUMMARY),
      claude.user('Go on'),
      claude.reply('m4', claude.text('First'), 5),
      claude.user('[Request interrupted by user]'),
    );
    expect(turnsOf(records)).toEqual([
      ['/review 12', 3, 'declined: use pnpm', 'compacted'],
      ['Go on', 1, 'interrupted'],
    ]);
  });

  it("of Claude Code: a refusal of a sub-agent's call counts once, in the turn that started it", () => {
    const own = { agentId: 'a1' };
    const records = logged(
      claude.user('Tidy up'),
      claude.reply('m1', claude.toolUse('t1', 'Agent'), 5),
      claude.user('Install the packages', own),
      claude.reply('m2', claude.toolUse('t2', 'Bash'), 5, own),
      { ...claude.result('t2', CLAUDE_REFUSAL, true), ...own },
      claude.reply('m3', claude.text('I was told to use pnpm.'), 5, own),
      claude.result('t1', 'Not installed.'),
      claude.reply('m4', claude.text('Very well.'), 5),
    );
    expect(turnsOf(records)).toEqual([['Tidy up', 4, 'declined: use pnpm']]);
  });

  const aborted = codex.line('event_msg', { type: 'turn_aborted', reason: 'interrupted' });
  const output = (text) => codex.item({ type: 'function_call_output', call_id: 'c1', output: text });
  const asks = [
    codex.meta('thread'),
    codex.says('user', 'Run it'),
    codex.item({ type: 'function_call', call_id: 'c1', name: 'shell', arguments: '{}' }),
    codex.counts([100, 5], [100, 5]),
  ];
  const goesOn = [codex.says('user', 'Not that'), codex.says('assistant', 'Sorry.'), codex.counts([200, 5], [300, 10])];

  it.each([
    [[aborted]],
    [[output('aborted by user after 2.1s')]],
    [
      [
        output('Wall time: 2.1 seconds\naborted by user'),
        codex.says('user', '<turn_aborted>\n</turn_aborted>'),
        aborted,
      ],
    ],
  ])('of Codex: an interruption counts once, however it is told (%#)', (stop) => {
    expect(turnsOf(logged(...asks, ...stop))).toEqual([['Run it', 1, 'interrupted']]);
    expect(turnsOf(logged(...asks, ...stop, ...goesOn))).toEqual([
      ['Run it', 1, 'interrupted'],
      ['Not that', 1],
    ]);
  });

  it("of Codex: a policy's refusal is not the person's", () => {
    const turns = (text) => turnsOf(logged(...asks, output(text)));
    expect(turns('exec command rejected by user')).toEqual([['Run it', 1, 'declined']]);
    expect(turns('exec_command failed: rejected by user approval settings')).toEqual([['Run it', 1]]);
  });

  const info = (id, content) => ({ id, type: 'info', content });

  it('of Gemini CLI: a cancelled turn keeps its message, and a refusal is no interruption', () => {
    const result = [{ functionResponse: { id: 't', name: 'replace', response: { error: GEMINI_REFUSAL } } }];
    const records = logged(
      gemini.header,
      gemini.user('u1', [{ text: 'Fix @a.ts' }, { text: '\nContent from @a.ts:\n' }, { text: 'let a' }]),
      gemini.reply('g1', { toolCalls: [{ id: 't', name: 'replace', status: 'cancelled', result }] }),
      info('i1', 'Request cancelled.'),
      gemini.user('u2', 'Explain it'),
      gemini.reply('g2', { tokens: null }),
      info('i2', 'Request cancelled.'),
      gemini.user('u3', 'Briefly'),
      gemini.reply('g3'),
      gemini.user('u4', 'System: Please continue.'),
      gemini.reply('g4'),
      info('i3', 'Request cancelled.'),
      { $set: { summary: 'Explain the cart' } },
    );
    expect(turnsOf(records)).toEqual([
      ['Fix @a.ts', 1, 'declined'],
      ['Explain it', 0, 'interrupted'],
      ['Briefly', 2, 'interrupted'],
    ]);
    expect(titlesOf(records)).toEqual(['Explain the cart']);
  });

  it('of Gemini CLI: the messages that a compaction keeps are not typed again', () => {
    const copy = (id, content) => gemini.reply(id, { content, tokens: undefined });
    const kept = [
      gemini.user('k1', GEMINI_SUMMARY),
      copy('k2', 'Got it.'),
      gemini.user('k3', 'One'),
      copy('k4', 'Done.'),
    ];
    const records = logged(
      gemini.header,
      gemini.user('u1', 'One'),
      gemini.reply('g1'),
      { $set: { messages: kept } },
      info('i1', 'Context compressed from 60% to 20%.'),
      gemini.user('u2', 'Two'),
      gemini.reply('g2'),
    );
    expect(turnsOf(records)).toEqual([
      ['One', 1, 'compacted'],
      ['Two', 1],
    ]);
  });

  it('of opencode: the client’s own texts open no turn', () => {
    let created = 0;
    const message = (info, ...parts) => ({ info: { time: { created: ++created }, modelID: 'm', ...info }, parts });
    const user = (...parts) => message({ role: 'user' }, ...parts);
    const finish = { type: 'step-finish', tokens: { input: 10, output: 2 } };
    const reply = (info, ...parts) => message({ role: 'assistant', finish: 'stop', ...info }, ...parts, finish);
    const stopped = () => message({ role: 'assistant', error: { name: 'MessageAbortedError' } });
    const text = (words, synthetic = false) => ({ type: 'text', text: words, synthetic });
    const messages = [
      user(text('One'), text('A plan file exists.', true)),
      reply({}, { type: 'tool', callID: 'c', tool: 'bash', state: { status: 'error', error: OPENCODE_REFUSAL } }),
      user({ type: 'compaction' }),
      reply({ summary: true }),
      user(text('Continue if you have next steps', true)),
      reply({}),
      user(text('Two')),
      stopped(),
      user(text('Three')),
      reply({}),
      stopped(),
    ];
    const session = (title) => logged({ info: { id: 'ses_1', title, time: { created: 0 } }, messages });
    expect(turnsOf(session('Fix the cart'))).toEqual([
      ['One', 3, 'declined: no', 'compacted'],
      ['Two', 0, 'interrupted'],
      ['Three', 1, 'interrupted'],
    ]);
    expect(titlesOf(session('Fix the cart'))).toEqual(['Fix the cart']);
    expect(titlesOf(session('New session - 2026-03-01T09:00:00.000Z'))).toEqual([]);
  });
});

describe('through the gateway', () => {
  const relayed = (dialect, request, response, fields) => ({
    origin: 'gateway',
    session: 's',
    dialect,
    request,
    response,
    ...fields,
  });
  const user = (...blocks) => ({
    role: 'user',
    content: blocks.map((b) => (typeof b === 'string' ? claude.text(b) : b)),
  });
  const said = (block) => ({ role: 'assistant', content: [typeof block === 'string' ? claude.text(block) : block] });
  const result = (content) => ({ type: 'tool_result', tool_use_id: 't', content, is_error: true });
  const asks = said(claude.toolUse('t', 'Bash'));
  const anthropic = (messages, { tools = [{ name: 'Bash' }], ...fields } = {}) =>
    relayed('anthropic-messages', { messages, tools }, { type: 'message', content: [claude.text('A title')] }, fields);

  it('Claude Code: its own requests, its sub-agents and a request that is sent again open no turn', () => {
    const first = [user('<system-reminder>Be brief.</system-reminder>', 'One')];
    const second = [...first, asks, user(result(CLAUDE_REFUSAL))];
    const compacted = [user(CLAUDE_SUMMARY), said('Done.'), user('Two')];
    const queued =
      '<system-reminder>\nThe user sent a new message while you were working:\nThree\n\nIMPORTANT: After completing your current task, answer it.\n</system-reminder>';
    const records = [
      anthropic([user('One')], { tools: [] }),
      anthropic(first),
      anthropic([user('Count the files')], { agent: 'a1' }),
      anthropic(second, { response: { status: 529, body: { error: { message: 'Overloaded' } } } }),
      anthropic(second),
      anthropic([...second, said('Done.'), user('[SUGGESTION MODE: Suggest what the user might type.]')]),
      anthropic([...second, said('Done.'), user('CRITICAL: Respond with TEXT ONLY. Do NOT call any tools.')]),
      anthropic(compacted),
      anthropic([...compacted, asks, user(result('ok'), queued)]),
      anthropic([...compacted, said('Well'), user('Four')], { partial: true }),
      anthropic([...compacted, said('Well'), user('Four\n', '[Request interrupted by user]\n', 'Five')]),
    ];
    expect(turnsOf(records)).toEqual([
      ['One', 7, 'declined: use pnpm', 'compacted'],
      ['Two', 1],
      ['Three', 1],
      ['Four', 1, 'interrupted'],
      ['Five', 1],
    ]);
  });

  it('a call that follows no captured one opens a turn, unless its message has one', () => {
    const working = (message, times) =>
      anthropic([
        user(message),
        ...Array(times)
          .fill([asks, user(result('ok'))])
          .flat(),
      ]);
    expect(turnsOf([anthropic([user('One')]), working('One', 2), working('Two', 1), working('Two', 3)])).toEqual([
      ['One', 2],
      ['Two', 2],
    ]);
  });

  it('Codex: neither a sub-agent’s answer nor a message that a compaction keeps is typed anew', () => {
    const message = (role, content) => ({ type: 'message', role, content });
    const responses = (...input) =>
      relayed(
        'openai-responses',
        { input, tools: [{ type: 'function', name: 'shell' }] },
        { object: 'response', output: [] },
      );
    const first = [message('user', 'One'), message('assistant', 'Asked.')];
    const answer = [{ type: 'input_text', text: 'Message Type: FINAL_ANSWER\nTask name: /root\nPayload:\n3' }];
    const kept = [message('user', 'One'), message('user', CODEX_SUMMARY), message('user', 'Two')];
    const encrypted = [message('user', 'Two'), { type: 'compaction', encrypted_content: 'x' }];
    const records = [
      responses(first[0]),
      responses(...first, { type: 'agent_message', content: answer }),
      responses(...first, message('user', 'You are performing a CONTEXT CHECKPOINT COMPACTION. Create a summary.')),
      responses(...kept),
      responses(...encrypted),
      responses(...encrypted, message('assistant', 'Done.'), message('user', 'Three')),
    ];
    expect(turnsOf(records)).toEqual([
      ['One', 3, 'compacted'],
      ['Two', 2, 'compacted'],
      ['Three', 1],
    ]);
  });

  it('Gemini CLI: a refusal is found behind the reply that the client makes up', () => {
    const turn = (role, part) => ({ role, parts: [typeof part === 'string' ? { text: part } : part] });
    const generate = (contents, system = 'You are Gemini CLI.') =>
      relayed(
        'gemini',
        { contents, systemInstruction: turn('user', system) },
        { candidates: [] },
        { session: undefined },
      );
    const after = (error) => [
      turn('user', 'One'),
      turn('model', { functionCall: { id: 't', name: 'replace', args: {} } }),
      turn('user', { functionResponse: { id: 't', name: 'replace', response: { error } } }),
      turn('model', '[The previous response was interrupted before it completed.]'),
      turn('user', 'Two'),
    ];
    const opening = [
      generate([turn('user', 'One')], 'You are a specialized Task Routing AI.'),
      generate([turn('user', 'One')]),
    ];
    const compacted = generate([turn('user', GEMINI_SUMMARY), turn('model', 'Got it.'), turn('user', 'Three')]);
    expect(turnsOf([...opening, generate(after(GEMINI_REFUSAL)), compacted])).toEqual([
      ['One', 2, 'declined'],
      ['Two', 1, 'compacted'],
      ['Three', 1],
    ]);
    const stopped = generate(after('[Operation Cancelled] User cancelled tool execution.'));
    expect(turnsOf([...opening, stopped])[0]).toEqual(['One', 2, 'interrupted']);
  });

  it('opencode: a title is read from its reply, and hanging up is an interruption', () => {
    const summarising = (lines) =>
      anthropic([user(`Here is the conversation so far:\n\n<conversation>\n${lines}\n</conversation>`)], { tools: [] });
    const compacted = [user('What did we do so far?'), said('The cart.'), user('Continue if you have next steps')];
    const records = [
      anthropic([user('Generate a title for this conversation:\n', 'One')], { tools: [] }),
      anthropic([user('One', 'Called the Read tool with the following input: {}', 'let a')]),
      summarising('[User]: One\n\n[Assistant]: Done.'),
      anthropic(compacted, { partial: true }),
      anthropic([...compacted, said('Next'), user('Two')]),
      summarising('[User]: Two\n\n[Assistant]: Done.\n\n[User]: Three'),
    ];
    expect(turnsOf(records)).toEqual([
      ['One', 4, 'compacted', 'interrupted'],
      ['Two', 1],
      ['Three', 1],
    ]);
    expect(titlesOf(records)).toEqual(['A title']);
  });
});
