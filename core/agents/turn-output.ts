// What the four clients share in how they are started and how their output is read.

import { answeredCalls } from '@/core/captures/answered-calls';
import { toolCallsOf } from '@/core/captures/tool-calls';
import { withScriptCalls } from '@/core/clients/codex-script';
import { isObject, type JsonObject, tryParseJson } from '@/core/json';
import type { Exchange, ToolCall } from '@/core/records/capture';

/** The relay holds back each response until it is whole, and the trial has a deadline of its own. */
export const NO_TIMEOUT_MS = 86_400_000;

/** A zero-width space keeps a client from taking a message's first character for the start of a command. */
export function asPlainText(message: string): string {
  return /^\s*[/?]/.test(message) ? `\u200B${message}` : message;
}

/** A client's events, one a line. A line that is broken off, or is not JSON, is passed over. */
export function eventsIn(stdout: string): JsonObject[] {
  return stdout.split('\n').map(tryParseJson).filter(isObject);
}

/** The time between two of a client's events, which takes in some of the client's own work. */
export function timeBetween(start: unknown, end: unknown): Pick<ToolCall, 'duration_ms' | 'duration_estimated'> {
  const ms = Date.parse(String(end)) - Date.parse(String(start));
  return { duration_ms: ms >= 0 ? ms : null, duration_estimated: ms >= 0 };
}

/** Gemini's calls may have no id until the client makes one up. */
export function findCall(open: ToolCall[], { id, name, arguments: input }: ToolCall): ToolCall | undefined {
  const alike = open.filter((call) => call.id === null && call.name === name);
  return (
    open.find((call) => id !== null && call.id === id) ??
    alike.find((call) => JSON.stringify(call.arguments) === JSON.stringify(input)) ??
    alike[0]
  );
}

/** Every call that the model asked for, sub-agents' too, with the result that a later request brought it. */
export function callsInExchanges(exchanges: Exchange[]): ToolCall[] {
  const calls: ToolCall[] = [];
  const seen = new Set<string | null>();
  for (const { request, reply } of exchanges) {
    for (const answer of answeredCalls(request)) {
      if (answer.result === null || seen.has(answer.id)) continue;
      if (answer.id !== null) seen.add(answer.id);
      const call = findCall(
        calls.filter(({ result }) => result === null),
        answer,
      );
      if (call) Object.assign(call, { id: answer.id, result: answer.result, error: answer.error });
    }
    calls.push(...withScriptCalls(toolCallsOf([{ role: 'assistant', parts: reply.parts }])));
  }
  return calls;
}
