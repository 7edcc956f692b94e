import { asArray, asObject, isObject, type JsonObject } from '@/core/json';
import type { Turn } from '@/core/models/model-call';
import { bearerHeaders, unlessEmpty, type Wire } from './wire';

function messagesOf(turn: Turn): unknown[] {
  if (turn.role === 'user') return [{ role: 'user', content: turn.text }];
  if (turn.role === 'assistant') return turn.items;
  return turn.answers.map(({ id, text }) => ({ role: 'tool', tool_call_id: id ?? '', content: text }));
}

/** Servers send blanks such as `tool_calls: []` that they refuse to be sent. */
function withoutBlanks(message: JsonObject): JsonObject {
  const filled = Object.fromEntries(
    Object.entries(message).filter(([, value]) => value !== null && !(Array.isArray(value) && value.length === 0)),
  );
  return { role: 'assistant', content: filled.tool_calls ? null : '', ...filled };
}

export const openaiChatWire: Wire = {
  url: ({ base_url }) => `${base_url}/chat/completions`,
  headers: bearerHeaders,
  body: (call, { provider, model }) => ({
    model,
    messages: [...(call.system ? [{ role: 'system', content: call.system }] : []), ...call.turns.flatMap(messagesOf)],
    tools: unlessEmpty(
      call.tools.map(({ name, description, input_schema }) => ({
        type: 'function',
        function: { name, description, parameters: input_schema },
      })),
    ),
    tool_choice: call.force_tool && { type: 'function', function: { name: call.force_tool } },
    temperature: call.temperature,
    // OpenAI's reasoning models refuse the older name, and many compatible servers know no other.
    [provider === 'openai' ? 'max_completion_tokens' : 'max_tokens']: call.max_output_tokens,
  }),
  replyItems: (response) => {
    const { message } = asObject(asArray(response.choices)[0]);
    return isObject(message) ? [withoutBlanks(message)] : null;
  },
};
