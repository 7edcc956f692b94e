import { asArray, asNumber, asObject, asText, isObject, type JsonObject, objectsIn } from '@/core/json';
import type { Message, ModelReply, ModelRequest, Part } from '@/core/records/capture';
import { errorIn } from './error-message';
import { readOpenAiUsage, reportedCost } from './openai-usage';
import {
  appendText,
  contentParts,
  firstChoice,
  labelPart,
  messageFrom,
  otherPart,
  textParts,
  toolCallPart,
  toolDefinitions,
  toolResultPart,
  visibleText,
} from './parts';
import { timeOf } from './time';

/** Mistral nests the text of its thinking in blocks of its own. */
function thinkingText(thinking: unknown): string {
  return visibleText(contentParts(thinking, (block) => textParts(block.text)));
}

/** A block of text, a refusal or media, in either OpenAI dialect. */
export function openAiBlockParts(block: JsonObject): Part[] {
  const text = block.text ?? block.refusal;
  return typeof text === 'string' ? textParts(text) : [otherPart(block)];
}

function blockParts(block: JsonObject): Part[] {
  return block.type === 'thinking' ? textParts(thinkingText(block.thinking), 'reasoning') : openAiBlockParts(block);
}

function callPart(call: JsonObject): Part {
  const called = asObject(call.function ?? call.custom ?? call);
  return toolCallPart(call.id, called.name, called.arguments ?? called.input ?? called.args);
}

/** Whether a message of either OpenAI dialect holds a refusal, as a field or as a block. */
export function hasRefusal({ refusal, content }: JsonObject): boolean {
  return asText(refusal) !== null || asArray(content).some((block) => asObject(block).type === 'refusal');
}

/** The parts of a message in a request, or of a reply's. */
function chatParts(message: JsonObject): Part[] {
  // Snowflake sends a blank `function_call` with every reply.
  const calls = asObject(message.function_call).name ? [message.function_call] : [];
  return [
    ...textParts(
      asText(message.reasoning_content) ?? asText(message.reasoning) ?? thinkingText(message.reasoning_details),
      'reasoning',
    ),
    ...contentParts(message.content, blockParts),
    ...textParts(message.refusal),
    ...textParts(asObject(message.audio).transcript),
    ...asArray(message.tool_calls).concat(calls).filter(isObject).map(callPart),
  ];
}

function readMessage(message: JsonObject): Message {
  if (message.role !== 'tool' && message.role !== 'function') return messageFrom(message.role, chatParts(message));
  const flag = message.is_error ?? message.isError ?? (asText(message.error) ? true : message.error);
  const content = message.content ?? asText(message.error);
  return { role: 'tool', parts: [toolResultPart(message.tool_call_id ?? message.id, message.name, content, flag)] };
}

export function readChatRequest(body: JsonObject): ModelRequest {
  // Legacy completions have a prompt, and embeddings an input.
  const prompt = contentParts(body.prompt ?? body.input, blockParts);
  return {
    model: asText(body.model),
    messages:
      prompt.length > 0 && !body.messages ? [messageFrom('user', prompt)] : objectsIn(body.messages).map(readMessage),
    tools: toolDefinitions(body.tools ?? body.functions),
    previous_response_id: null,
  };
}

export function readChatReply(body: JsonObject): ModelReply {
  const choice = firstChoice(body.choices);
  const usage = asObject(body.usage ?? asObject(body.x_groq).usage);
  const embeddings = asObject(asArray(body.data)[0]).embedding ? [labelPart('embedding')] : [];
  const stopReason = asText(choice.finish_reason);
  return {
    id: asText(body.id),
    model: asText(body.model),
    created: timeOf(body.created),
    parts: [...chatParts(asObject(choice.message)), ...textParts(choice.text), ...embeddings],
    usage: readOpenAiUsage(usage),
    cost_usd: reportedCost(usage),
    error: errorIn(body) ?? errorIn(choice) ?? (stopReason === 'error' ? 'The reply ended in an error' : null),
    stop_reason: stopReason,
    ...(hasRefusal(asObject(choice.message)) && { refused: true }),
    pending: false,
  };
}

interface Call {
  id: string | null;
  type: 'function';
  function: JsonObject;
}

interface Choice {
  body: JsonObject;
  message: JsonObject;
  calls: Call[];
  /** The latest call under each index and each id. A map, since an index can be any size. */
  known: Map<number | string, Call>;
}

/** Fragments go by index. Some vendors give none, or give every call the same one: there a new id starts a call. */
function callFor(choice: Choice, fragment: JsonObject, named: boolean): Call {
  const index = asNumber(fragment.index);
  const id = asText(fragment.id);
  const key = index ?? id;
  let call = key === null ? (named ? undefined : choice.calls.at(-1)) : choice.known.get(key);
  if (call?.id && id && call.id !== id) call = choice.known.get(id) ?? (named ? undefined : call);
  if (!call) {
    call = { id, type: 'function', function: {} };
    choice.calls.push(call);
  }
  call.id ??= id;
  if (index !== null) choice.known.set(index, call);
  if (id !== null) choice.known.set(id, call);
  return call;
}

function addCallFragment(choice: Choice, fragment: JsonObject): void {
  const { name, arguments: text, input } = asObject(fragment.function ?? fragment.custom);
  const called = callFor(choice, fragment, Boolean(name)).function;
  if (name) called.name = name;
  if (isObject(text)) called.arguments = text;
  else appendText(called, 'arguments', text ?? input);
}

function addDelta(choice: Choice, delta: JsonObject): void {
  const { tool_calls, function_call, ...prose } = delta;
  const field = hasRefusal(prose) ? 'refusal' : 'content';
  for (const part of chatParts(prose)) {
    if (part.type === 'text') appendText(choice.message, field, part.text);
    if (part.type === 'reasoning') appendText(choice.message, 'reasoning', part.text);
  }
  for (const fragment of asArray(tool_calls)) if (isObject(fragment)) addCallFragment(choice, fragment);
  if (Object.values(asObject(function_call)).some(Boolean))
    addCallFragment(choice, { index: -1, function: function_call });
}

function choiceAt(choices: Map<number, Choice>, index: number): Choice {
  let choice = choices.get(index);
  if (!choice) {
    const calls: Call[] = [];
    const message = { role: 'assistant', content: null, tool_calls: calls };
    choice = { body: { index, message }, message, calls, known: new Map() };
    choices.set(index, choice);
  }
  return choice;
}

export function foldChatStream(events: JsonObject[]): JsonObject {
  const body: JsonObject = { object: 'chat.completion' };
  const choices = new Map<number, Choice>();
  for (const event of events) {
    body.id ||= event.id;
    body.model = event.model || body.model;
    body.created ||= event.created;
    if (event.service_tier) body.service_tier = event.service_tier;
    const usage = event.usage ?? asObject(event.x_groq).usage;
    if (isObject(usage) && readOpenAiUsage(usage)) body.usage = usage;
    if (errorIn(event)) body.error = event.error ?? event;
    for (const chunk of asArray(event.choices)) {
      if (!isObject(chunk)) continue;
      const choice = choiceAt(choices, asNumber(chunk.index) ?? 0);
      if (isObject(chunk.delta)) addDelta(choice, chunk.delta);
      else appendText(choice.message, 'content', chunk.text);
      if (chunk.finish_reason) choice.body.finish_reason = chunk.finish_reason;
      if (chunk.error) choice.body.error = chunk.error;
      if (isObject(chunk.usage)) body.usage = chunk.usage;
    }
  }
  body.choices = [...choices.values()].map((choice) => choice.body);
  return body;
}
