import type { JsonObject } from '@/core/json';
import type { AssistantMessage, Completion } from './complete';

/** The server-sent events that carry a completion piece by piece. */
export function eventsOf(completion: Completion, withUsage: boolean): string[] {
  const { choices, usage, ...envelope } = completion;
  const [{ message, finish_reason }] = choices;
  const chunks = [
    ...deltasOf(message).map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
    { choices: [{ index: 0, delta: {}, finish_reason }] },
    ...(withUsage ? [{ choices: [], usage }] : []),
  ];
  const payloads = chunks.map((chunk) => JSON.stringify({ ...envelope, object: 'chat.completion.chunk', ...chunk }));
  return [...payloads, '[DONE]'].map((payload) => `data: ${payload}\n\n`);
}

function deltasOf({ role, content, tool_calls = [] }: AssistantMessage): JsonObject[] {
  return [
    { role },
    ...piecesOf(content ?? '').map((piece) => ({ content: piece })),
    ...tool_calls.flatMap((call, index) => [
      { tool_calls: [{ index, ...call, function: { name: call.function.name, arguments: '' } }] },
      ...piecesOf(call.function.arguments).map((piece) => ({
        tool_calls: [{ index, function: { arguments: piece } }],
      })),
    ]),
  ];
}

function piecesOf(text: string): string[] {
  return text.match(/.{1,24}/gsu) ?? [];
}
