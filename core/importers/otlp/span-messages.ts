import { jsonText } from '@/core/dialects/parts';
import { asArray, asObject, asText, isObject, type JsonObject, objectsIn } from '@/core/json';
import { parseEmbedded } from '@/core/json-text';
import { attribute, type Span } from './span';

/** The list that attributes such as `PREFIX.0.role` and `PREFIX.1.role` spell out; each item keeps its dotted keys. */
function indexedAttributes(attributes: JsonObject, prefix: string): JsonObject[] {
  const items = new Map<number, [string, unknown][]>();
  for (const [key, value] of Object.entries(attributes)) {
    const match = key.startsWith(prefix) ? /^\.(\d+)\.(.+)$/.exec(key.slice(prefix.length)) : null;
    if (!match?.[2]) continue;
    const item = items.get(Number(match[1])) ?? [];
    item.push([match[2], value]);
    items.set(Number(match[1]), item);
  }
  return [...items].sort(([a], [b]) => a - b).map(([, item]) => Object.fromEntries(item));
}

/** Every convention is rewritten as OpenAI Chat messages, which the dialects read. */
export interface ChatMessage {
  role: string;
  content: unknown;
  reasoning_content?: string;
  tool_calls?: ChatToolCall[];
  tool_call_id?: unknown;
}

interface ChatToolCall {
  id: string | undefined;
  type: 'function';
  function: { name: string; arguments: string };
}

/** Structured attributes come as values or as JSON text. */
function listAttribute(span: Span, key: string): JsonObject[] {
  const value = span.attributes[key];
  return objectsIn(parseEmbedded(value) ?? value);
}

function toolCall(id: unknown, name: unknown, input: unknown): ChatToolCall {
  const call = { name: String(name), arguments: jsonText(input ?? {}) };
  return { id: asText(id) ?? undefined, type: 'function', function: call };
}

function message(role: unknown, content: unknown, toolCalls: ChatToolCall[], rest: object): ChatMessage {
  const named = role === 'model' ? 'assistant' : (asText(role) ?? 'user');
  return { role: named, content: content ?? null, ...(toolCalls.length > 0 && { tool_calls: toolCalls }), ...rest };
}

/** GenAI today: `{role, parts}`. Messages that are in the Chat shape already pass as they are. */
function fromParts(raw: JsonObject): ChatMessage[] {
  if (!Array.isArray(raw.parts)) return [message(raw.role, raw.content, [], raw)];
  const parts = raw.parts.filter(isObject);
  const ofType = (type: string): JsonObject[] => parts.filter((part) => part.type === type);
  const joined = (type: string): string | undefined =>
    ofType(type)
      .map((part) => jsonText(part.content ?? part.text))
      .join('\n') || undefined;
  const results = ofType('tool_call_response').map((part) =>
    message('tool', jsonText(part.response ?? part.result), [], { tool_call_id: part.id }),
  );
  const calls = ofType('tool_call').map((part) => toolCall(part.id, part.name, part.arguments));
  const rest = message(raw.role, joined('text'), calls, { reasoning_content: joined('reasoning') });
  return results.length > 0 && !rest.content ? results : [...results, rest];
}

/** Older GenAI: `gen_ai.prompt.0.role`. */
function fromIndexed(item: JsonObject): ChatMessage {
  const calls = indexedAttributes(item, 'tool_calls').map((call) =>
    toolCall(call.id, call.name ?? call['function.name'], call.arguments ?? call['function.arguments']),
  );
  return message(item.role, item.content, calls, { tool_call_id: item.tool_call_id });
}

/** OpenInference: `llm.input_messages.0.message.role`. */
function fromOpenInference(item: JsonObject): ChatMessage {
  const texts = indexedAttributes(item, 'message.contents').map(
    (part) => part['message_content.text'] ?? `[${part['message_content.type']}]`,
  );
  const calls = indexedAttributes(item, 'message.tool_calls').map((call) =>
    toolCall(call['tool_call.id'], call['tool_call.function.name'], call['tool_call.function.arguments']),
  );
  const content = item['message.content'] ?? (texts.join('\n') || null);
  return message(item['message.role'], content, calls, { tool_call_id: item['message.tool_call_id'] });
}

/** The Vercel AI SDK: `{role, content}`, with parts of its own. */
function fromAiSdk({ role, content }: JsonObject): ChatMessage[] {
  const parts = (Array.isArray(content) ? content : [{ type: 'text', text: content }]).filter(isObject).map((part) => {
    const { type, toolCallId: id, toolName: name, input, args, output, result } = part;
    if (type === 'tool-call') return { type: 'tool_call', id, name, arguments: input ?? args };
    return type === 'tool-result'
      ? { type: 'tool_call_response', id, response: asObject(output).value ?? result }
      : part;
  });
  return fromParts({ role, parts });
}

function aiSdkMessages(span: Span, side: 'input' | 'output'): ChatMessage[] {
  if (side === 'input') return listAttribute(span, 'ai.prompt.messages').flatMap(fromAiSdk);
  const text = attribute(span, 'ai.response.text', 'ai.response.object');
  const calls = listAttribute(span, 'ai.response.toolCalls').map((call) => ({ ...call, type: 'tool-call' }));
  const content = [...(text === undefined ? [] : [{ type: 'text', text }]), ...calls];
  return content.length > 0 ? fromAiSdk({ role: 'assistant', content }) : [];
}

function messagesOf(span: Span, side: 'input' | 'output'): ChatMessage[] {
  const older = side === 'input' ? 'gen_ai.prompt' : 'gen_ai.completion';
  const structured = [
    listAttribute(span, `gen_ai.${side}.messages`).flatMap(fromParts),
    indexedAttributes(span.attributes, `llm.${side}_messages`).map(fromOpenInference),
    indexedAttributes(span.attributes, older).map(fromIndexed),
    listAttribute(span, older).flatMap(fromParts),
    aiSdkMessages(span, side),
  ].find((messages) => messages.length > 0);
  const plain = attribute(span, `gen_ai.${side}.messages`, older, `${side}.value`);
  return structured ?? (plain === undefined ? [] : [message('user', jsonText(plain), [], {})]);
}

export function requestMessages(span: Span): ChatMessage[] {
  const parts = listAttribute(span, 'gen_ai.system_instructions');
  const content = asText(span.attributes['gen_ai.system_instructions']);
  const system = parts.length > 0 ? { parts } : content && { content };
  return [...(system ? fromParts({ role: 'system', ...system }) : []), ...messagesOf(span, 'input')];
}

export function replyMessage(span: Span): ChatMessage {
  return { content: null, ...messagesOf(span, 'output')[0], role: 'assistant' };
}

export function toolDefinitions(span: Span): JsonObject[] {
  const definitions = [
    ...listAttribute(span, 'gen_ai.tool.definitions'),
    ...asArray(span.attributes['ai.prompt.tools']).map((tool) => asObject(parseEmbedded(tool))),
    ...indexedAttributes(span.attributes, 'llm.tools').map((tool) => asObject(parseEmbedded(tool['tool.json_schema']))),
    ...indexedAttributes(span.attributes, 'llm.request.functions').map((tool) => ({
      ...tool,
      parameters: parseEmbedded(tool.parameters),
    })),
  ];
  return definitions.map((tool) => ('function' in tool ? tool : { type: 'function', function: tool }));
}
