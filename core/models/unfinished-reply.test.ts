import { FinishReason } from '@google/genai';
import { expect, it } from 'vitest';
import { readCapture } from '@/core/captures/read-capture';
import { whyUnfinished } from './unfinished-reply';

const stream = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
const chat = (finish_reason, message = { content: 'Hi' }) => ({ choices: [{ message, finish_reason }] });
const incomplete = (reason) => ({
  object: 'response',
  status: 'incomplete',
  incomplete_details: { reason },
  output: [],
});
const responding = (block) => ({ status: 'completed', output: [{ type: 'message', content: [block] }] });
const why = (dialect, response) => whyUnfinished(readCapture({ dialect, request: {}, response }).exchanges[0].reply);

it.each([
  ['openai-chat', chat('length'), /cut off at the output limit \(length\)$/],
  ['openai-chat', chat('length', { tool_calls: [{ function: { name: 'pay', arguments: '{"a' } }] }), /call to pay/],
  ['openai-chat', chat('content_filter'), /filtered/],
  ['openai-chat', chat('stop', { content: null, refusal: 'No.' }), /refused/],
  ['openai-chat', stream({ choices: [{ delta: { refusal: 'No.' }, finish_reason: 'stop' }] }), /refused/],
  ['openai-responses', incomplete('max_output_tokens'), /cut off/],
  ['openai-responses', incomplete('content_filter'), /filtered/],
  ['openai-responses', responding({ type: 'refusal', refusal: 'No.' }), /refused/],
  ['openai-responses', stream({ type: 'response.refusal.delta', output_index: 0, delta: 'No.' }), /refused/],
  ['anthropic-messages', { content: [], stop_reason: 'max_tokens' }, /cut off/],
  ['anthropic-messages', { content: [], stop_reason: 'model_context_window_exceeded' }, /context window/],
  ['anthropic-messages', { content: [], stop_reason: 'refusal' }, /refused/],
  ['gemini', { candidates: [{ finishReason: 'MAX_TOKENS' }] }, /cut off/],
  ['gemini', { candidates: [{ finishReason: 'RECITATION' }] }, /filtered/],
  ['gemini', { candidates: [{ finishReason: 'MALFORMED_FUNCTION_CALL' }] }, /malformed/],
  ['openai-chat', chat('content_filter: RECITATION'), /filtered/],
  ['openai-chat', chat('function_call_filter: MALFORMED_FUNCTION_CALL'), /malformed/],
  ['openai-chat', chat('repetition'), /cut off/],
  ['bedrock-converse', { stopReason: 'guardrail_intervened' }, /filtered/],
])('tells why a reply of %s is no answer: %#', (dialect, response, reason) => {
  expect(why(dialect, response)).toMatch(reason);
});

it.each([
  ['openai-chat', chat('stop', { content: 'Hi', refusal: null })],
  ['openai-chat', chat('eos')],
  ['openai-chat', chat(null)],
  ['openai-responses', responding({ type: 'output_text', text: 'Hi' })],
  ['anthropic-messages', { content: [], stop_reason: 'stop_sequence' }],
  ['gemini', { candidates: [{ finishReason: 'STOP' }] }],
])('takes a finished reply of %s: %#', (dialect, response) => {
  expect(why(dialect, response)).toBeNull();
});

it("takes none of the reasons in Google's SDK for an answer but STOP", () => {
  const finished = Object.values(FinishReason).filter(
    (finishReason) => !why('gemini', { candidates: [{ finishReason }] }),
  );
  expect(finished).toEqual(['FINISH_REASON_UNSPECIFIED', 'STOP']);
});
