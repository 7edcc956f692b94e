import { expect, it } from 'vitest';
import { dialectOfPath, isBilledCall } from './detect';

it.each([
  ['POST', '/v1/chat/completions?api-version=1', 'openai-chat', true],
  ['GET', '/v1/chat/completions', 'openai-chat', false],
  ['POST', '/v1/completions/', 'openai-chat', true],
  ['POST', '/v1/embeddings', 'openai-chat', true],
  ['POST', '/v1/responses/compact', 'openai-responses', true],
  ['GET', '/v1/responses/resp_1', 'openai-responses', true],
  ['DELETE', '/v1/responses/resp_1', 'openai-responses', false],
  ['POST', '/v1/responses/input_tokens', 'openai-responses', false],
  ['POST', '/v1/messages?beta=true', 'anthropic-messages', true],
  ['POST', '/v1/messages/count_tokens', 'anthropic-messages', false],
  ['POST', '/v1/publishers/anthropic/models/claude:streamRawPredict', 'anthropic-messages', true],
  ['POST', '/v1beta/models/gemini-2.5-pro:streamGenerateContent?alt=sse', 'gemini', true],
  ['POST', '/v1beta/models/gemini-2.5-pro:countTokens', 'gemini', false],
  ['POST', '/v1beta/openai/chat/completions', 'openai-chat', true],
  ['POST', '/v1/threads/t1/messages', null, false],
  ['GET', '/v1/models', null, false],
])('%s %s', (method, path, dialect, billed) => {
  expect([dialectOfPath(path), isBilledCall(method, path)]).toEqual([dialect, billed]);
});
