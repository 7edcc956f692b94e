import type { DialectName } from '@/core/records/capture';
import type { CaptureRecord } from '@/core/records/record';
import { DAY_MS } from '@/core/time/time';
import { seededRandom } from '@/demo/random';

export interface SampleTool {
  name: string;
  description: string;
  input_schema: object;
}

export type Step = { user: string } | { said: string } | { id: string; tool: string; input?: object; result?: string };

/** Days count from 0, and conversations from 0 over all days. */
interface Moment {
  day: number;
  conversation: number;
  turn: number;
}

export interface Habits {
  dialect?: DialectName;
  days?: number;
  perDay?: number;
  turns?: number;
  tools?: SampleTool[];
  /** The share of each prompt that is read from the cache. */
  cached?: number;
  system?(at: Moment): string;
  ask?(question: string, at: Moment): string;
  call?(at: Moment): string;
  result?(at: Moment): string;
  answer?(at: Moment): string;
}

export const FIRST_DAY = Date.parse('2026-09-01T09:00:00Z');
const WORDS = 'order parcel refund stock invoice ledger policy route carrier label depot batch review margin'.split(
  ' ',
);

/** About `length` characters that no other seed gives. */
export function prose(seed: number, length: number, separator: string = '\n'): string {
  const random = seededRandom(seed);
  const lines: string[] = [];
  for (let size = 0; size < length; size += (lines.at(-1)?.length ?? 0) + 1) {
    lines.push(
      `${Array.from({ length: random.between(6, 14) }, () => random.pick(WORDS)).join(' ')} ${random.hex(4)}.`,
    );
  }
  return lines.join(separator);
}

export function sampleServer(server: string, count: number, length: number = 600): SampleTool[] {
  return Array.from({ length: count }, (_, index) => ({
    name: `mcp__${server}__action${index}`,
    description: prose(index + 1, length),
    input_schema: { type: 'object' },
  }));
}

function wire(step: Step, dialect: DialectName): object {
  if (!('id' in step)) {
    const [role, text] = 'user' in step ? ['user', step.user] : ['assistant', step.said];
    if (dialect === 'bedrock-converse') return { role, content: [{ text }] };
    return dialect === 'gemini'
      ? { role: 'user' in step ? role : 'model', parts: [{ text }] }
      : { role, content: text };
  }
  const { id, tool: name, input = {}, result } = step;
  const forms: Record<DialectName, [call: object, result: object]> = {
    'openai-chat': [
      {
        role: 'assistant',
        tool_calls: [{ id, type: 'function', function: { name, arguments: JSON.stringify(input) } }],
      },
      { role: 'tool', tool_call_id: id, content: result },
    ],
    'openai-responses': [
      { type: 'function_call', call_id: id, name, arguments: JSON.stringify(input) },
      { type: 'function_call_output', call_id: id, output: result },
    ],
    'anthropic-messages': [
      { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: result }] },
    ],
    'bedrock-converse': [
      { role: 'assistant', content: [{ toolUse: { toolUseId: id, name, input } }] },
      { role: 'user', content: [{ toolResult: { toolUseId: id, content: [{ text: result }] } }] },
    ],
    gemini: [
      { role: 'model', parts: [{ functionCall: { id, name, args: input } }] },
      { role: 'user', parts: [{ functionResponse: { id, name, response: { output: result } } }] },
    ],
  };
  return forms[dialect][result === undefined ? 0 : 1];
}

export function bodies(dialect: DialectName, system: string, tools: SampleTool[], steps: Step[]): CaptureRecord {
  const messages = steps.map((step) => wire(step, dialect));
  const reply = messages.pop();
  const functions = tools.map(({ input_schema, ...tool }) => ({ ...tool, parameters: input_schema }));
  const forms: Record<DialectName, CaptureRecord> = {
    'openai-chat': {
      model: 'gpt-4o',
      request: {
        messages: [{ role: 'system', content: system }, ...messages],
        tools: functions.map((tool) => ({ type: 'function', function: tool })),
      },
      response: { choices: [{ message: reply }] },
    },
    'openai-responses': {
      model: 'gpt-5-mini',
      request: {
        instructions: system,
        input: messages,
        tools: functions.map((tool) => ({ type: 'function', ...tool })),
      },
      response: { object: 'response', output: [reply] },
    },
    'anthropic-messages': {
      model: 'claude-sonnet-4-5',
      request: { system, messages, tools },
      response: { type: 'message', ...reply },
    },
    'bedrock-converse': {
      model: 'us.anthropic.claude-sonnet-4-5-20250929-v1:0',
      request: {
        system: [{ text: system }],
        messages,
        toolConfig: {
          tools: tools.map(({ input_schema, ...tool }) => ({
            toolSpec: { ...tool, inputSchema: { json: input_schema } },
          })),
        },
      },
      response: { output: { message: reply } },
    },
    gemini: {
      model: 'gemini-2.5-flash',
      request: {
        systemInstruction: { parts: [{ text: system }] },
        contents: messages,
        tools: [{ functionDeclarations: functions }],
      },
      response: { candidates: [{ content: reply }] },
    },
  };
  return { dialect, ...forms[dialect] };
}

export const OWN_TOOLS: SampleTool[] = sampleServer('shop', 3);
export const SYSTEM: string = prose(7, 6000);

/** An agent's calls over some days. With no habits given it is tidy: it uses its tools, and resends only its history. */
export function agentTraffic(habits: Habits = {}): CaptureRecord[] {
  const { dialect = 'openai-chat', days = 6, perDay = 3, turns = 2, tools = OWN_TOOLS, cached = 0 } = habits;
  const records: CaptureRecord[] = [];
  for (let conversation = 0; conversation < days * perDay; conversation++) {
    const day = Math.floor(conversation / perDay);
    const session = `${dialect}-${conversation}`;
    const steps: Step[] = [];
    const reply = (step: Step, at: Moment): void => {
      steps.push(step);
      const record = bodies(dialect, habits.system?.(at) ?? SYSTEM, tools, steps);
      const input_tokens = Math.round(JSON.stringify(record.request).length / 4);
      const time = FIRST_DAY + day * DAY_MS + ((conversation % perDay) * DAY_MS) / 2 / perDay + steps.length * 1000;
      const usage = { input_tokens, cache_read_tokens: Math.round(input_tokens * cached), output_tokens: 30 };
      records.push({ ...record, session, usage, timestamp: new Date(time).toISOString() });
    };
    for (let turn = 0; turn < turns; turn++) {
      const at = { day, conversation, turn };
      const seed = 1000 + 3 * (conversation * turns + turn);
      const question = prose(seed, 100 + (seed % 7) * 40, ' ');
      const call = {
        id: `call_${session}_${turn}`,
        tool: habits.call?.(at) ?? `mcp__shop__action${(conversation + turn) % 3}`,
      };
      steps.push({ user: habits.ask?.(question, at) ?? question });
      reply(call, at);
      steps.push({ ...call, result: habits.result?.(at) ?? prose(seed + 1, 800) });
      reply({ said: habits.answer?.(at) ?? prose(seed + 2, 200) }, at);
    }
  }
  return records;
}

/** The same traffic, moved so that its first day was that many days ago. */
export function startingDaysAgo(days: number, records: CaptureRecord[]): CaptureRecord[] {
  const shift = (Math.floor(Date.now() / DAY_MS) - days - Math.floor(FIRST_DAY / DAY_MS)) * DAY_MS;
  return records.map((record) => ({
    ...record,
    timestamp: new Date(Date.parse(String(record.timestamp)) + shift).toISOString(),
  }));
}

/** One chat of short messages, a turn every five minutes up to now, that never calls its server. */
export function* longChat(turns: number, note: (turn: number) => string = () => ''): Generator<CaptureRecord> {
  const [steps, tools, now]: [Step[], SampleTool[], number] = [[], sampleServer('calendar', 3), Date.now()];
  for (let turn = 0; turn < turns; turn++) {
    steps.push({ user: prose(2 * turn + 1000, 40) }, { said: prose(2 * turn + 1001, 40) });
    const record = bodies('openai-chat', `Be brief.\n\n${note(turn)}`, tools, steps);
    const usage = { input_tokens: Math.round(JSON.stringify(record.request).length / 4), output_tokens: 20 };
    yield { ...record, session: 'long', usage, timestamp: new Date(now - (turns - turn) * 300_000).toISOString() };
  }
}

/** A list of 40 issues, most of it their bodies: about 6,500 tokens. */
export function issueList(seed: number): string {
  const items = Array.from({ length: 40 }, (_, id) => ({
    id,
    body: prose(seed + id, 450, ' '),
    user: { bio: prose(id, 90, ' ') },
  }));
  return JSON.stringify({ total: 40, items });
}

/** A benchmark trial whose assertion needs a deferred tool. */
export function deferredTrial(trial: number, found: boolean, passed: boolean = false): CaptureRecord {
  const name = 'mcp__tracker__open_ticket';
  return {
    ...agentTraffic({ days: 1, perDay: 1, turns: 1 })[1],
    session: `trial-${trial}`,
    run: 'nightly',
    prompt: 'ticket',
    trial,
    deferred_tools: [name, 'mcp__tracker__close_ticket'].map((tool) => ({ server: 'tracker', name: tool, found })),
    assertions: [{ type: 'tool_called', tool: name, passed }],
  };
}
