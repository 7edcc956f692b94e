import { errorIn } from '@/core/dialects/error-message';
import { appendText } from '@/core/dialects/parts';
import { asArray, asNumber, asObject, asText, isObject, type JsonObject } from '@/core/json';
import { chatParts, hasRefusal } from './request';
import { readOpenAiUsage } from './usage';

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
