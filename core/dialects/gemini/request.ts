import {
  contentParts,
  jsonText,
  messageFrom,
  otherPart,
  systemMessages,
  textParts,
  toolCallPart,
  toolDefinitions,
  toolResultPart,
} from '@/core/dialects/parts';
import { asArray, asObject, asText, isObject, type JsonObject } from '@/core/json';
import type { ModelRequest, Part, ToolDefinition } from '@/core/records/capture';
import { field } from './field';

/** A result must be an object here, so clients wrap plain text in one of a single key. The AI SDK adds the tool's name. */
const RESULT_KEYS = ['output', 'result', 'content', 'return_value'];

function resultOf({ name, response }: JsonObject): unknown {
  const [entry, ...others] = Object.entries(asObject(response)).filter(
    ([key, value]) => key !== 'name' || value !== name,
  );
  return entry && others.length === 0 && RESULT_KEYS.includes(entry[0]) ? entry[1] : response;
}

function readPart(part: JsonObject): Part[] {
  if (typeof part.text === 'string') return textParts(part.text, part.thought ? 'reasoning' : 'text');
  const call = field(part, 'functionCall');
  if (isObject(call)) return [toolCallPart(call.id, call.name, call.args)];
  const result = field(part, 'functionResponse');
  if (isObject(result)) return [toolResultPart(result.id, result.name, resultOf(result))];
  const media = field(part, 'inlineData') ?? field(part, 'fileData');
  if (isObject(media)) {
    return [otherPart({ type: /^(?:image|audio|video)/.exec(asText(field(media, 'mimeType')) ?? '')?.[0] ?? 'file' })];
  }
  const label = Object.keys(part).find((key) => part[key] !== null && !key.startsWith('thought'));
  return label ? [{ type: 'other', label, text: jsonText(part[label]) }] : [];
}

export function geminiParts(content: unknown): Part[] {
  return contentParts(asObject(content).parts ?? (asObject(content).role ? [] : content), readPart);
}

function listOf(value: unknown): unknown[] {
  return value === undefined || value === null || Array.isArray(value) ? asArray(value) : [value];
}

function readTools(tool: JsonObject): ToolDefinition[] {
  const functions = field(tool, 'functionDeclarations');
  return functions ? toolDefinitions(functions) : Object.keys(tool).map((name) => ({ name, definition: tool[name] }));
}

export function readGeminiRequest(body: JsonObject): ModelRequest {
  // Embedding requests have one `content`, or a batch of them.
  const batch = asArray(body.requests ?? body.instances).map((request) => asObject(request).content);
  const contents = listOf(body.contents ?? body.content ?? batch);
  const config = isObject(body.config) ? body.config : body;
  return {
    model: asText(body.model),
    messages: systemMessages(geminiParts(field(config, 'systemInstruction'))).concat(
      contents.map((content) => messageFrom(asObject(content).role, geminiParts(content))),
    ),
    tools: listOf(config.tools).filter(isObject).flatMap(readTools),
    previous_response_id: null,
  };
}
