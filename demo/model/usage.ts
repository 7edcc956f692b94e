import { asArray, asObject, type JsonObject } from '@/core/json';
import type { Turn } from './turn';

export interface ChatUsage {
  prompt_tokens: number;
  completion_tokens: number;
  total_tokens: number;
  prompt_tokens_details: { cached_tokens: number };
}

const SMALLEST_CACHED = 1024;
const CACHE_STEP = 128;

/** The simulated model's tokens are four characters long. */
function tokensIn(value: unknown): number {
  return Math.ceil(JSON.stringify(value).length / 4);
}

export function promptTokens(request: JsonObject): number {
  return tokensIn([request.tools, request.messages]);
}

/** What came before the model's last turn must have been sent once already, so it counts as cached. */
export function usageOf(request: JsonObject, turn: Turn): ChatUsage {
  const messages = asArray(request.messages);
  const lastTurn = messages.findLastIndex((message) => asObject(message).role === 'assistant');
  const seen = lastTurn < 0 ? 0 : promptTokens({ ...request, messages: messages.slice(0, lastTurn) });
  const prompt_tokens = promptTokens(request);
  const completion_tokens = tokensIn(turn);
  return {
    prompt_tokens,
    completion_tokens,
    total_tokens: prompt_tokens + completion_tokens,
    prompt_tokens_details: { cached_tokens: seen < SMALLEST_CACHED ? 0 : seen - (seen % CACHE_STEP) },
  };
}
