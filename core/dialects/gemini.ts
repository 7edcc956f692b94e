import { sum } from '@/core/arithmetic';
import { asArray, asNumber, asObject, asText, isObject, type JsonObject, objectsIn } from '@/core/json';
import type { ModelReply, ModelRequest, Part, ToolDefinition, Usage } from '@/core/records/capture';
import { asCount, usageFrom, ZERO_USAGE } from '@/core/records/usage';
import { errorIn } from './error-message';
import { field } from './field';
import {
  appendText,
  contentParts,
  firstChoice,
  jsonText,
  labelPart,
  messageFrom,
  otherPart,
  systemMessages,
  textParts,
  toolCallPart,
  toolDefinitions,
  toolResultPart,
} from './parts';
import { timeOf } from './time';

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

function geminiParts(content: unknown): Part[] {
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

/** Vertex counts each embedded text on its own. */
function embeddingUsage(body: JsonObject): Usage | null {
  const counts = asArray(body.predictions ?? body.embeddings).flatMap((item) => {
    const embedding = asObject(asObject(item).embeddings ?? item);
    return asCount(field(embedding.statistics, 'tokenCount')) ?? [];
  });
  return counts.length > 0 ? { ...ZERO_USAGE, input_tokens: sum(counts) } : null;
}

/** Gemini counts thinking apart from the reply, and what its own tools fetched apart from the prompt. */
export function readGeminiUsage(body: JsonObject): Usage | null {
  const metadata = asObject(field(body, 'usageMetadata'));
  const count = (name: string): number | null => asCount(field(metadata, name));
  const prompt = count('promptTokenCount');
  const reply = count('candidatesTokenCount');
  if (prompt === null && reply === null) return embeddingUsage(body);
  const reasoning = count('thoughtsTokenCount') ?? 0;
  const input = (prompt ?? 0) + (count('toolUsePromptTokenCount') ?? 0);
  return usageFrom({ input, read: count('cachedContentTokenCount') ?? 0, output: (reply ?? 0) + reasoning, reasoning });
}

export function readGeminiReply(body: JsonObject): ModelReply {
  const candidate = firstChoice(body.candidates);
  const blocked = asText(field(field(body, 'promptFeedback'), 'blockReason'));
  const embedded = body.embedding ?? body.embeddings ?? body.predictions;
  return {
    id: asText(field(body, 'responseId')),
    model: asText(field(body, 'modelVersion')),
    created: timeOf(field(body, 'createTime')),
    parts: embedded ? [labelPart('embedding')] : geminiParts(candidate.content),
    usage: readGeminiUsage(body),
    cost_usd: null,
    error: errorIn(body) ?? (blocked && `The prompt was blocked: ${blocked}`),
    stop_reason: asText(field(candidate, 'finishReason')),
    pending: false,
  };
}

interface Candidate {
  index: number;
  content: { role: 'model'; parts: JsonObject[] };
  finishReason?: unknown;
  groundingMetadata?: JsonObject;
}

const KEPT_FIELDS = ['responseId', 'modelVersion', 'createTime', 'promptFeedback', 'error'];

function addPart(parts: JsonObject[], part: JsonObject): void {
  const last = parts.at(-1);
  const continues = typeof part.text === 'string' && typeof last?.text === 'string' && !last.thought === !part.thought;
  if (continues) appendText(last, 'text', part.text);
  else parts.push(part);
}

export function foldGeminiStream(events: JsonObject[]): JsonObject {
  const body: JsonObject = {};
  const candidates = new Map<number, Candidate>();
  for (const event of events) {
    for (const name of KEPT_FIELDS) body[name] = field(event, name) ?? body[name];
    if (readGeminiUsage(event)) body.usageMetadata = field(event, 'usageMetadata');
    for (const chunk of objectsIn(event.candidates)) {
      const index = asNumber(chunk.index) ?? 0;
      const candidate: Candidate = candidates.get(index) ?? { index, content: { role: 'model', parts: [] } };
      candidates.set(index, candidate);
      for (const part of objectsIn(asObject(chunk.content).parts)) addPart(candidate.content.parts, part);
      candidate.finishReason = field(chunk, 'finishReason') ?? candidate.finishReason;
      const webSearchQueries = field(field(chunk, 'groundingMetadata'), 'webSearchQueries');
      if (asArray(webSearchQueries).length > 0) candidate.groundingMetadata = { webSearchQueries };
    }
  }
  body.candidates = [...candidates.values()];
  return body;
}
