import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import type { ClientName } from '@/core/clients/profiles';
import { DAY_MS } from '@/core/time/time';
import { lastingRequest } from './lasting-request';

/** What a client makes up in one trial. */
interface Incidental {
  uuid: string;
  number: number;
  now: Date;
}

/** What a benchmark or a skill decides. */
interface Content {
  skill: string;
  tool: string;
  output: string;
}

const hex = ({ uuid }: Incidental, length: number) => uuid.replaceAll('-', '').slice(0, length);
const day = ({ now }: Incidental) => now.toISOString().slice(0, 10);
const results = (texts: string[]) => ({
  role: 'user',
  content: texts.map((content) => ({ type: 'tool_result', content })),
});

/** Requests laid out as each client writes them, with a skill, a tool and a command's output in their places. */
const REQUESTS: Record<ClientName, (own: Incidental, content: Content) => object> = {
  'claude-code': (own, { skill, tool, output }) => ({
    metadata: { user_id: JSON.stringify({ session_id: own.uuid }) },
    tools: [{ name: 'find', description: tool }],
    messages: [
      { role: 'system', content: `# Environment\n\nToday's date is ${day(own)}.` },
      { role: 'user', content: [{ type: 'text', text: skill }] },
      results([
        `<persisted-output>\nOutput too large (1KB). Full output saved to: /home/${own.uuid}/b1.txt\n\n${output}`,
        `  ${output}\nagentId: a${hex(own, 16)} (use SendMessage with to: 'a${hex(own, 16)}')\n<usage>subagent_tokens: 9\ntool_uses: 1\nduration_ms: ${own.number}</usage>`,
      ]),
    ],
  }),
  codex: (own, { skill, tool, output }) => ({
    prompt_cache_key: own.uuid,
    client_metadata: { turn_id: own.uuid },
    input: [
      { type: 'additional_tools', id: `at_${own.uuid}`, tools: [{ name: 'find', description: tool }] },
      {
        role: 'user',
        content: [`<environment_context>\n  <current_date>${day(own)}</current_date>`, `<skill>${skill}`].map(
          (text) => ({ type: 'input_text', text }),
        ),
      },
      {
        type: 'function_call_output',
        output: `Chunk ID: ${hex(own, 6)}\nWall time: 0.${own.number} seconds\nProcess exited with code 0\nOutput:\n${output}`,
      },
      {
        type: 'custom_tool_call_output',
        output: [
          `Script completed\nWall time 0.${own.number} seconds\nOutput:\n`,
          JSON.stringify({
            chunk_id: hex(own, 6),
            wall_time_seconds: own.number / 1e9,
            exit_code: 0,
            original_token_count: 5,
            output,
          }),
        ].map((text) => ({ type: 'input_text', text })),
      },
    ],
  }),
  gemini: (own, { skill, tool, output }) => ({
    tools: [{ functionDeclarations: [{ name: 'find', description: tool }] }],
    contents: [
      {
        role: 'user',
        parts: [{ text: `<session_context>\nHello.\nToday's date is ${own.now.toDateString()} (local).` }],
      },
      { role: 'model', parts: [{ functionCall: { id: `shell_${own.number}_0` } }] },
      {
        role: 'user',
        parts: [skill, `Output: ${output}\nProcess Group PGID: ${own.number}`].map((text, index) => ({
          functionResponse: {
            id: `shell_${own.number}_${index}`,
            response: { output: `<untrusted_context>\n${text}${index ? '' : '.'}\n</untrusted_context>` },
          },
        })),
      },
    ],
  }),
  opencode: (own, { skill, tool, output }) => ({
    system: [{ type: 'text', text: `<env>\n  Today's date: ${own.now.toDateString()}\n</env>` }],
    tools: [{ name: 'find', description: tool }],
    messages: [results([`<skill_content>${skill}`, `<task id="ses_${hex(own, 12)}" state="completed">\n${output}`])],
  }),
};

function read(client: ClientName | null, body: object, now: Date = new Date()) {
  vi.setSystemTime(now);
  return lastingRequest({ dialect: 'gemini', path: '/', headers: {}, body: { ...body }, incidental: false }, client);
}
afterEach(() => void vi.useRealTimers());

const TODAY = new Date('2027-01-04T12:00:00Z');
const incidental = fc.record({
  uuid: fc.uuid(),
  number: fc.nat(),
  now: fc.nat(400).map((days) => new Date(+TODAY + days * DAY_MS)),
});

/** Text that imitates what the clients add, with a digit left open. */
const IMITATIONS = [
  'Wall time: #.0 seconds\n',
  'Chunk ID: 00000#\n',
  'Script completed\nWall time #.0 seconds\nOutput:\n',
  '{"chunk_id":"00000#","wall_time_seconds":1,"exit_code":0,"original_token_count":1,"output":""}',
  '\nProcess Group PGID: #',
  '\nProcess Group PGID: #\n</untrusted_context>',
  "\nToday's date is 2027-01-0#.\n",
  "\n  Today's date: Mon Jan 0# 2027\n",
  '<current_date>2027-01-0#</current_date>',
  '<task id="ses_#"',
  '\n<usage>subagent_tokens: 9\ntool_uses: 1\nduration_ms: #</usage>',
  '#',
];

describe.each(Object.keys(REQUESTS) as ClientName[])('%s', (client) => {
  const hashOf = (own: Incidental, content: Content, as: ClientName | null = client) =>
    read(as, REQUESTS[client](own, content), own.now).hash;
  const content = fc.record({ skill: fc.string(), tool: fc.string(), output: fc.string() });

  it('has the same request whatever it makes up, which a command that writes the same does not', () => {
    const property = fc.property(incidental, incidental, content, (one, other, same) => {
      fc.pre(one.uuid.slice(0, 6) !== other.uuid.slice(0, 6) && one.number !== other.number);
      expect(hashOf(one, same)).toBe(hashOf(other, same));
      expect(hashOf(one, same, null)).not.toBe(hashOf(other, same, null));
    });
    fc.assert(property, { seed: 1 });
  });

  it('has another once a skill, a tool or a result differs, even in words like its own', () => {
    const place = fc.constantFrom('skill', 'tool', 'output');
    const around = fc.constantFrom('', '\n', 'x');
    const property = fc.property(
      incidental,
      content,
      place,
      fc.constantFrom(...IMITATIONS),
      around,
      around,
      (own, rest, key, text, before, after) => {
        const [one, other] = ['4', '5'].map((digit) =>
          hashOf({ ...own, now: TODAY }, { ...rest, [key]: before + text.replace('#', digit) + after }),
        );
        expect(one).not.toBe(other);
      },
    );
    fc.assert(property, { seed: 2, numRuns: 600 });
  });
});

it("keeps a date that is not today's, and which result answers which call", () => {
  const dated = (date: string) => read('claude-code', { system: `Today's date is ${date}.` }, TODAY).hash;
  expect(dated('2025-03-01')).not.toBe(dated('2025-03-02'));
  const parts = (key: string, ids: string[]) => ({ role: 'user', parts: ids.map((id) => ({ [key]: { id } })) });
  const answering = (ids: string[]) =>
    read('gemini', { contents: [parts('functionCall', ['a', 'b']), parts('functionResponse', ids)] }).hash;
  expect(answering(['a', 'b'])).not.toBe(answering(['b', 'a']));
});
