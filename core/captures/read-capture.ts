import { withScriptCalls } from '@/core/clients/codex-script';
import { cannotFit } from '@/core/dialects/estimate-tokens';
import { visibleText } from '@/core/dialects/parts';
import { timeOf } from '@/core/dialects/time';
import { readWire } from '@/core/dialects/wire';
import { SkillgaugeError } from '@/core/errors';
import { asNumber, asText } from '@/core/json';
import type { Capture, Exchange, Message, Part, ToolCall } from '@/core/records/capture';
import { type CaptureRecord, isLog } from '@/core/records/record';
import { readExchange, readSides } from './read-exchange';
import { readTrial, totalUsage, trialToolCalls } from './read-trial';
import { scoreCapture } from './score';
import { missesSkillFile, recordedToolCall, toolCallsOf } from './tool-calls';

interface Reading {
  exchanges: Exchange[];
  last: Exchange;
  conversation: Message[];
  tool_calls: ToolCall[];
}

function conversationOf({ request, reply }: Exchange): Message[] {
  return reply.parts.length > 0 ? [...request.messages, { role: 'assistant', parts: reply.parts }] : request.messages;
}

/** An agent may log the output count with which a stream began, and never the final one. */
function logsTooLittle({ origin = 'upload' }: CaptureRecord, { dialect, reply, usage }: Exchange): boolean {
  if (!usage || !isLog(origin) || origin === 'otlp') return false;
  // Other providers show a summary of the reasoning, which another model wrote.
  const isBilled = ({ type }: Part): boolean =>
    type === 'text' || type === 'tool_call' || (type === 'reasoning' && dialect === 'anthropic-messages');
  return cannotFit(reply.parts.filter(isBilled), usage.output_tokens);
}

function readCall(record: CaptureRecord): Reading {
  const wire = readWire(
    record.request === undefined && record.messages ? { ...record, request: { messages: record.messages } } : record,
  );
  const last = readExchange(record, wire, record.partial === true || record.cut === true);
  last.usage_estimated ||= logsTooLittle(record, last);
  const told =
    last.model ??
    last.usage ??
    last.cost_usd ??
    last.reply.error ??
    record.tool_calls ??
    record.assertions ??
    record.error ??
    record.errored;
  if (wire.dialect === null && told === undefined) {
    throw new SkillgaugeError(
      'invalid',
      'The request and response are not those of OpenAI Chat Completions, OpenAI Responses, Anthropic Messages, Gemini or Bedrock',
    );
  }
  const tool_calls = toolCallsOf([{ role: 'assistant', parts: last.reply.parts }]);
  return { exchanges: [last], last, conversation: conversationOf(last), tool_calls };
}

/** A conversation is read as the call that gave its last reply, but all of its tool calls count. */
function readConversation(record: CaptureRecord): Reading {
  const wire = readWire({ request: { messages: record.messages } });
  const { request, reply } = readSides(wire);
  const conversation = request.messages;
  const replyAt = conversation.findLastIndex(({ role }) => role === 'assistant');
  if (replyAt >= 0) request.messages = conversation.slice(0, replyAt);
  reply.parts = conversation[replyAt]?.parts ?? [];
  const last = readExchange(record, wire, false, { request, reply });
  return { exchanges: [last], last, conversation, tool_calls: toolCallsOf(conversation) };
}

function readBodies(record: CaptureRecord): Reading {
  const exchanges = record.calls ? readTrial(record, record.calls) : [];
  const last = exchanges.at(-1);
  if (last) return { exchanges, last, conversation: conversationOf(last), tool_calls: trialToolCalls(exchanges) };
  return record.messages && record.response === undefined ? readConversation(record) : readCall(record);
}

function totalDuration(exchanges: Exchange[]): number | null {
  return exchanges.reduce<number | null>(
    (sum, { duration_ms }) => (duration_ms === null ? sum : (sum ?? 0) + duration_ms),
    null,
  );
}

/** Reads and scores a record of any form. Throws only if nothing in it is known to any dialect. */
export function readCapture(record: CaptureRecord): Capture {
  const { exchanges, last, conversation, tool_calls: readCalls } = readBodies(record);
  const is_trial = record.run !== undefined || record.calls !== undefined;
  const made = record.tool_calls?.map(recordedToolCall) ?? withScriptCalls(readCalls);
  const tool_calls = is_trial ? made.map((call) => (missesSkillFile(call) ? { ...call, own: true } : call)) : made;
  const assertions = record.assertions ?? [];
  const error = asText(record.error) ?? asText(record.errored) ?? last.reply.error;
  return {
    exchanges,
    model: asText(record.model) ?? exchanges.findLast(({ model }) => model !== null)?.model ?? null,
    response_id: asText(record.response_id) ?? last.reply.id,
    status: last.status,
    timestamp: timeOf(record.timestamp) ?? exchanges[0]?.timestamp ?? null,
    duration_ms: asNumber(record.duration_ms) ?? totalDuration(exchanges),
    usage: totalUsage(exchanges),
    usage_estimated: record.usage_estimated === true || exchanges.some((exchange) => exchange.usage_estimated),
    from_log: isLog(record.origin ?? 'upload'),
    text: typeof record.reply_text === 'string' ? record.reply_text : visibleText(last.reply.parts),
    conversation,
    tool_calls,
    assertions,
    error,
    ...scoreCapture({ tool_calls, assertions, error, is_trial }),
  };
}
