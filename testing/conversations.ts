import fc from 'fast-check';
import type { JsonObject } from '@/core/json';
import type { CaptureRecord } from '@/core/records/record';
import { assistant, callsTool, chatRecord, toolResult, user } from './chat-records';

const step = fc.record({
  tool: fc.constantFrom(null, 'lookup', 'read_skill', 'mcp__shop__find'),
  result: fc.constantFrom('12 left', '{}', 'Error: offline', 'Error: forbidden'),
  gap_ms: fc.constantFrom(700, 9000, 1_000_000),
  fate: fc.constantFrom('sent', 'sent', 'sent', 'retried', 'lost'),
});

const conversation = fc.record({
  form: fc.constantFrom('chat', 'chat', 'trimmed', 'responses', 'log'),
  question: fc.constantFrom('Stock?', 'Price?'),
  ids: fc.constantFrom('unique', 'call_0', 'call_repeated_by_a_mock'),
  labelled: fc.boolean(),
  start_ms: fc.integer({ min: 0, max: 3 }).map((seconds) => seconds * 1000),
  steps: fc.array(step, { minLength: 2, maxLength: 4 }),
});

type Conversation = typeof conversation extends fc.Arbitrary<infer Value> ? Value : never;

function callsOf({ form, question, ids, labelled, start_ms, steps }: Conversation, number: number): CaptureRecord[] {
  const history = [user(question)];
  let input: JsonObject[] = [user(question)];
  let time = Date.UTC(2026, 5, 1) + start_ms + (form === 'log' ? number : 0);
  return steps.flatMap(({ tool, result, gap_ms, fate }, at) => {
    const id = `${number}-${at}`;
    const callId = ids === 'unique' ? `call_unique_${id}` : ids;
    const reply = tool ? callsTool(callId, tool, { name: `skill-${at}` }) : assistant('Go on');
    const labels = { id, timestamp: new Date(time).toISOString(), duration_ms: 200 };
    const sent = form === 'trimmed' && at > 1 ? [user('(summary)'), ...history.slice(-2)] : [...history];
    let record = chatRecord({ history: sent, reply, ...labels, ...(labelled && { session: `label-${number}` }) });
    if (form === 'log') {
      const tool_calls = tool ? [{ name: tool, arguments: { name: `skill-${at}` }, result }] : [];
      record = chatRecord({ ...labels, origin: 'claude-code', revision: 1, session: `log-${number}`, tool_calls });
    } else if (form === 'responses') {
      const output = tool ? [{ type: 'function_call', call_id: callId, name: tool, arguments: '{}' }] : [reply];
      const usage = { input_tokens: 100, output_tokens: 10 };
      record = {
        ...labels,
        request: { model: 'gpt-5-mini', input, ...(at > 0 && { previous_response_id: `resp_${number}-${at - 1}` }) },
        response: { id: `resp_${id}`, object: 'response', status: 'completed', model: 'gpt-5-mini', output, usage },
      };
    }
    history.push(reply, tool ? toolResult(callId, result) : user('More'));
    input = [tool ? { type: 'function_call_output', call_id: callId, output: result } : user('More')];
    const retry = { ...record, id: `${id}-again`, timestamp: new Date(time + 300).toISOString() };
    time += gap_ms;
    return fate === 'lost' && at > 0 ? [] : fate === 'retried' ? [record, retry] : [record];
  });
}

/** The calls of a few conversations that overlap, and may be alike word for word. Some calls are retried or missing. */
export const conversations: fc.Arbitrary<CaptureRecord[]> = fc
  .array(conversation, { minLength: 1, maxLength: 4 })
  .map((all) => all.flatMap(callsOf));
