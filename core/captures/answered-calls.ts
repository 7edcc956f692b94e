import { withScriptCalls } from '@/core/clients/codex-script';
import type { Message, ModelRequest, Part, ToolCall } from '@/core/records/capture';
import { toolCallsOf } from './tool-calls';
import { lastAssistantTurn } from './turn-keys';

/** Where the provider holds the history, results come without their calls. */
function callsImpliedBy(messages: Message[]): Message {
  const parts = messages
    .flatMap((message) => message.parts)
    .filter((part) => part.type === 'tool_result')
    .map(({ id, name }): Part => ({ type: 'tool_call', id, name: name ?? 'A tool call', arguments: null }));
  return { role: 'assistant', parts };
}

/** The previous reply's tool calls, with the results that this request brings. Empty if it brings none. */
export function answeredCalls({ messages }: ModelRequest): ToolCall[] {
  const turn = lastAssistantTurn(messages);
  const calls = toolCallsOf(turn ? messages.slice(turn.start) : [callsImpliedBy(messages), ...messages]);
  return calls.some(({ result }) => result !== null) ? withScriptCalls(calls) : [];
}

/** Calls that were answered together took, as far as anyone can tell, the time between reply and next request. */
export function withWait(calls: ToolCall[], waitMs: number | null): ToolCall[] {
  return calls.map((call) =>
    call.result === null ? call : { ...call, duration_ms: waitMs, duration_estimated: waitMs !== null },
  );
}

/** Puts results on a reply's own calls: by id where that is unambiguous, else in order. */
export function withResults(calls: ToolCall[], answers: ToolCall[]): ToolCall[] {
  const byId = new Map(answers.map((answer) => [answer.id, answer]));
  const idsTell = byId.size === answers.length && calls.some(({ id }) => id && byId.has(id));
  return calls.map((call, index) => {
    const answer = idsTell ? byId.get(call.id) : answers[index];
    return answer ? { ...answer, id: call.id, name: call.name, arguments: call.arguments } : call;
  });
}
