// Model-written replies in each dialect: first a call of the tool `weather`, then an answer.
import { randomUUID } from 'node:crypto';
import type { DialectName } from '@/core/records/capture';
import { type Answer, CHAT_STREAM_END, chatEvent, chatReply, EVENT_STREAM, event, replying } from './upstream';

export const ARGUMENTS = { city: 'Oslo' };
export const ANSWER = 'Take a coat, to be safe.';

type Replies = (callsTool: boolean, id: string) => { whole: object; events: string[] };

const ARGUMENTS_TEXT = JSON.stringify(ARGUMENTS);
const halves = (text: string): string[] => [text.slice(0, 5), text.slice(5)];

const chat: Replies = (callsTool, id) => {
  const whole = JSON.parse(chatReply(ANSWER));
  const call = { id, type: 'function', function: { name: 'weather', arguments: ARGUMENTS_TEXT } };
  if (callsTool) whole.choices[0].message = { role: 'assistant', content: null, tool_calls: [call] };
  const deltas = callsTool
    ? [
        { tool_calls: [{ ...call, index: 0, function: { name: 'weather', arguments: '' } }] },
        ...halves(ARGUMENTS_TEXT).map((part) => ({ tool_calls: [{ index: 0, function: { arguments: part } }] })),
      ]
    : halves(ANSWER).map((content) => ({ content }));
  const last = chatEvent({}, { finish_reason: callsTool ? 'tool_calls' : 'stop' });
  return {
    whole,
    events: [...[{ role: 'assistant' }, ...deltas].map((delta) => chatEvent(delta)), last, CHAT_STREAM_END],
  };
};

const responses: Replies = (callsTool, id) => {
  const item = callsTool
    ? { id, type: 'function_call', call_id: id, name: 'weather', arguments: ARGUMENTS_TEXT }
    : { id, type: 'message', role: 'assistant', content: [{ type: 'output_text', text: ANSWER, annotations: [] }] };
  const opened = { id: `resp_${id}`, object: 'response', model: 'gpt-5-mini', status: 'in_progress', output: [] };
  const whole = { ...opened, status: 'completed', output: [item], usage: { input_tokens: 100, output_tokens: 10 } };
  const events = [
    { type: 'response.created', response: opened },
    { type: 'response.output_item.added', output_index: 0, item },
    { type: 'response.output_item.done', output_index: 0, item },
    { type: 'response.completed', response: whole },
  ];
  return { whole, events: events.map(event) };
};

const messages: Replies = (callsTool, id) => {
  const block = callsTool
    ? { type: 'tool_use', id, name: 'weather', input: ARGUMENTS }
    : { type: 'text', text: ANSWER };
  const stop_reason = callsTool ? 'tool_use' : 'end_turn';
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'claude-haiku-4-5' };
  const deltas = callsTool
    ? halves(ARGUMENTS_TEXT).map((partial_json) => ({ type: 'input_json_delta', partial_json }))
    : halves(ANSWER).map((text) => ({ type: 'text_delta', text }));
  const events = [
    { type: 'message_start', message: { ...message, content: [], usage: { input_tokens: 100, output_tokens: 1 } } },
    {
      type: 'content_block_start',
      index: 0,
      content_block: { ...block, ...(callsTool ? { input: {} } : { text: '' }) },
    },
    { type: 'ping' },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index: 0, delta })),
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 10 } },
    { type: 'message_stop' },
  ];
  const whole = { ...message, content: [block], stop_reason, usage: { input_tokens: 100, output_tokens: 10 } };
  return { whole, events: events.map(event) };
};

const gemini: Replies = (callsTool, responseId) => {
  const holding = (part: object) => ({
    candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
    usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10 },
    modelVersion: 'gemini-2.5-flash',
    responseId,
  });
  const whole = holding(callsTool ? { functionCall: { name: 'weather', args: ARGUMENTS } } : { text: ANSWER });
  return { whole, events: (callsTool ? [whole] : halves(ANSWER).map((text) => holding({ text }))).map(event) };
};

/** The events are as a record holds them; `awsEventStream` gives their form on the wire. */
const converse: Replies = (callsTool, toolUseId) => {
  const usage = { inputTokens: 100, outputTokens: 10, totalTokens: 110 };
  const stopReason = callsTool ? 'tool_use' : 'end_turn';
  const toolUse = { toolUseId, name: 'weather' };
  const content = [callsTool ? { toolUse: { ...toolUse, input: ARGUMENTS } } : { text: ANSWER }];
  const deltas = callsTool
    ? halves(ARGUMENTS_TEXT).map((input) => ({ toolUse: { input } }))
    : halves(ANSWER).map((text) => ({ text }));
  const events = [
    { messageStart: { role: 'assistant' } },
    ...(callsTool ? [{ contentBlockStart: { contentBlockIndex: 0, start: { toolUse } } }] : []),
    ...deltas.map((delta) => ({ contentBlockDelta: { contentBlockIndex: 0, delta } })),
    { contentBlockStop: { contentBlockIndex: 0 } },
    { messageStop: { stopReason } },
    { metadata: { usage, metrics: { latencyMs: 5 } } },
  ];
  return {
    whole: { output: { message: { role: 'assistant', content } }, stopReason, usage },
    events: events.map(event),
  };
};

export const TOOL_LOOP_REPLIES: Record<DialectName, Replies> = {
  'openai-chat': chat,
  'openai-responses': responses,
  'anthropic-messages': messages,
  gemini,
  'bedrock-converse': converse,
};

export function toolLoop(dialect: DialectName, stream: boolean): Answer {
  let turn = 0;
  return (request, response) => {
    const { whole, events } = TOOL_LOOP_REPLIES[dialect](turn++ === 0, randomUUID());
    return (stream ? replying(events.join(''), EVENT_STREAM) : replying(JSON.stringify(whole)))(request, response);
  };
}
