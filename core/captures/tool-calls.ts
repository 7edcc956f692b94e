import { refusalIn, unansweredCall, wasStopped } from '@/core/clients/profiles';
import { describeError, errorInResult } from '@/core/clients/tool-error';
import { contentText } from '@/core/dialects/parts';
import { asNumber, asObject, asText } from '@/core/json';
import type { Message, Part, ToolCall } from '@/core/records/capture';
import type { ToolCallRecord } from '@/core/records/record';
import { READ_SKILL } from '@/core/records/tool-names';

type ToolResult = Extract<Part, { type: 'tool_result' }>;

/** The calls of one turn that a result could answer, and how far along them the answers are. */
interface Queue {
  turn: number;
  calls: ToolCall[];
  next: number;
}

/** The person refused or stopped the call, which is a signal and no failure of the tool. */
function isPersonsDoing(result: string): boolean {
  return refusalIn(result) !== null || wasStopped(result);
}

/** Why a result is a failure, or null. An explicit flag wins over what the text looks like. */
function errorOfResult({ text, is_error }: Pick<ToolResult, 'text' | 'is_error'>): string | null {
  if (is_error === false || isPersonsDoing(text)) return null;
  return errorInResult(text) ?? (is_error ? describeError(text) : null);
}

function keysOfCall({ id, name }: ToolCall): string[] {
  return [`name:${name}`, 'any', ...(id === null ? [`unnumbered:${name}`, 'unnumbered'] : [`id:${id}`])];
}

/** A client may make up an id for a call that came without one, so an unknown id can still answer such a call. */
function keysOfResult({ id, name }: ToolResult): string[] {
  if (id === null) return [name === null ? 'any' : `name:${name}`];
  return [`id:${id}`, name === null ? 'unnumbered' : `unnumbered:${name}`];
}

function firstUnanswered(queue: Queue | undefined): ToolCall | undefined {
  while (queue && typeof queue.calls[queue.next]?.result === 'string') queue.next++;
  return queue?.calls[queue.next];
}

/** Every tool call of a conversation with its result. Where ids repeat or are missing, the latest turn is meant. */
export function toolCallsOf(messages: Message[]): ToolCall[] {
  const calls: ToolCall[] = [];
  const queues = new Map<string, Queue>();
  let turn = 0;
  for (const message of messages) {
    if (message.role !== 'assistant') turn++;
    for (const part of message.parts) {
      if (part.type === 'tool_call') {
        const call = unansweredCall(part.id, part.name, part.arguments);
        calls.push(call);
        for (const key of keysOfCall(call)) {
          const queue = queues.get(key);
          if (queue?.turn === turn) queue.calls.push(call);
          else queues.set(key, { turn, calls: [call], next: 0 });
        }
      } else if (part.type === 'tool_result') {
        const call = keysOfResult(part)
          .map((key) => firstUnanswered(queues.get(key)))
          .find(Boolean);
        if (!call) continue;
        call.result = part.text;
        call.error = errorOfResult(part);
      }
    }
  }
  return calls;
}

const NO_SUCH_FILE = /no (such )?file|not found|does not exist|ENOENT/i;

/** A look for a skill file that is not there, which trials that were run elsewhere or by 0.1.0 do not mark as `own`. */
export function missesSkillFile({ name, arguments: given, error }: ToolCall): boolean {
  return name === READ_SKILL && Boolean(asObject(given).file) && NO_SUCH_FILE.test(error ?? '');
}

/** A tool call as a record's own `tool_calls` give it. */
export function recordedToolCall(record: ToolCallRecord): ToolCall {
  const result = record.result === undefined || record.result === null ? null : contentText(record.result);
  // For `http_request` the status decides, so a null there does not vouch for the call.
  const unsaid = record.error === undefined || (record.error === null && record.name === 'http_request');
  const flag = unsaid ? null : Boolean(record.error);
  return {
    id: asText(record.id),
    name: record.name,
    arguments: record.arguments ?? {},
    result,
    error: isPersonsDoing(result ?? '')
      ? null
      : (asText(record.error) ?? errorOfResult({ text: result ?? '', is_error: flag })),
    duration_ms: asNumber(record.duration_ms),
    duration_estimated: record.duration_estimated === true,
    ...(record.own && { own: true }),
    ...(record.client_name && { client_name: record.client_name }),
    ...(record.from_code && { from_code: true }),
  };
}
