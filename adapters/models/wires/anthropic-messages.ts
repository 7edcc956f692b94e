import type { Turn } from '@/core/models/model-call';
import { unlessEmpty, versioned, type Wire } from './wire';

/** The API has no default of its own. */
const MAX_OUTPUT_TOKENS = 8192;

function messagesOf(turn: Turn): unknown[] {
  if (turn.role === 'user') return [{ role: 'user', content: turn.text }];
  if (turn.role === 'assistant') return turn.items.length > 0 ? [{ role: 'assistant', content: turn.items }] : [];
  const content = turn.answers.map(({ id, text, is_error }) => ({
    type: 'tool_result',
    tool_use_id: id,
    content: text,
    is_error,
  }));
  return [{ role: 'user', content }];
}

export const anthropicMessagesWire: Wire = {
  url: ({ base_url }) => `${versioned(base_url, 'v1')}/messages`,
  headers: (key) => ({ 'x-api-key': key, 'anthropic-version': '2023-06-01' }),
  body: (call, { model }) => ({
    model,
    max_tokens: call.max_output_tokens ?? MAX_OUTPUT_TOKENS,
    system: call.system ?? undefined,
    messages: call.turns.flatMap(messagesOf),
    tools: unlessEmpty(call.tools.map(({ name, description, input_schema }) => ({ name, description, input_schema }))),
    tool_choice: call.force_tool && { type: 'tool', name: call.force_tool },
    temperature: call.temperature,
  }),
  replyItems: ({ content }) => (Array.isArray(content) ? content : null),
};
