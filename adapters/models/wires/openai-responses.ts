import type { Turn } from '@/core/models/model-call';
import { bearerHeaders, unlessEmpty, type Wire } from './wire';

/** Other models refuse to be asked for encrypted reasoning. */
const REASONING_MODEL = /(?:^|\/)(?:o\d|codex|gpt-[5-9](?!.*chat))/;

function itemsOf(turn: Turn): unknown[] {
  if (turn.role === 'user') return [{ role: 'user', content: turn.text }];
  if (turn.role === 'assistant') return turn.items;
  return turn.answers.map(({ id, text }) => ({ type: 'function_call_output', call_id: id, output: text }));
}

export const openaiResponsesWire: Wire = {
  url: ({ base_url }) => `${base_url}/responses`,
  headers: bearerHeaders,
  body: (call, { model }) => ({
    model,
    instructions: call.system ?? undefined,
    input: call.turns.flatMap(itemsOf),
    // Strict mode, this API's default, would make every optional argument required.
    tools: unlessEmpty(
      call.tools.map(({ name, description, input_schema }) => ({
        type: 'function',
        name,
        description,
        parameters: input_schema,
        strict: false,
      })),
    ),
    tool_choice: call.force_tool && { type: 'function', name: call.force_tool },
    temperature: call.temperature,
    max_output_tokens: call.max_output_tokens,
    ...(REASONING_MODEL.test(model) && { store: false, include: ['reasoning.encrypted_content'] }),
  }),
  replyItems: ({ output }) => (Array.isArray(output) ? output : null),
};
