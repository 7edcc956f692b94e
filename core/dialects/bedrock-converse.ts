import { asArray, asObject, asText, isObject, type JsonObject, objectsIn } from '@/core/json';
import { tryParseExactJson } from '@/core/json-text';
import type { ModelReply, ModelRequest, Part, ToolDefinition } from '@/core/records/capture';
import { readConverseUsage } from './bedrock-usage';
import { errorIn } from './error-message';
import {
  appendText,
  blockMessages,
  contentParts,
  jsonText,
  labelPart,
  messageFrom,
  otherPart,
  textParts,
  toolCallPart,
  toolResultPart,
} from './parts';

const MEDIA = ['image', 'document', 'video', 'audio'];

function resultText(block: JsonObject): string {
  const media = MEDIA.find((kind) => block[kind]);
  return media ? `[${media}]` : jsonText(block.text ?? block.json ?? block);
}

/** A block has one key, which says what it is. */
function converseParts(block: JsonObject): Part[] {
  const { text, toolUse, toolResult, reasoningContent, citationsContent, guardContent } = block;
  if (typeof text === 'string') return textParts(text);
  // Bedrock runs a server tool itself, and gives its result in the same reply.
  if (isObject(toolUse) && toolUse.type !== 'server_tool_use')
    return [toolCallPart(toolUse.toolUseId, toolUse.name, toolUse.input)];
  if (isObject(toolResult)) {
    const result = objectsIn(toolResult.content).map(resultText).join('\n');
    const failed = toolResult.status === undefined ? undefined : toolResult.status === 'error';
    return [toolResultPart(toolResult.toolUseId, null, result, failed)];
  }
  if (isObject(reasoningContent)) {
    return reasoningContent.redactedContent
      ? [labelPart('redacted_thinking')]
      : textParts(asObject(reasoningContent.reasoningText).text, 'reasoning');
  }
  if (isObject(citationsContent)) return contentParts(citationsContent.content, (cited) => textParts(cited.text));
  if (asObject(guardContent).text) return textParts(asObject(asObject(guardContent).text).text);
  const [label] = Object.keys(block);
  if (label === undefined || label === 'cachePoint') return [];
  return [MEDIA.includes(label) ? otherPart({ type: label }) : { type: 'other', label, text: jsonText(block[label]) }];
}

function readTool(tool: unknown): ToolDefinition[] {
  const definition = asObject(tool).toolSpec ?? asObject(tool).systemTool;
  return isObject(definition) ? [{ name: asText(definition.name) ?? 'unknown', definition }] : [];
}

/** Also reads what InvokeModel takes for Nova, which is the same, and for the models that take one text. */
export function readConverseRequest(body: JsonObject): ModelRequest {
  const prompt = contentParts(body.prompt ?? body.inputText ?? body.texts, converseParts);
  const isPlain = prompt.length > 0;
  const messages = blockMessages(isPlain ? { system: body.system } : body, converseParts);
  return {
    model: asText(body.modelId),
    messages: isPlain ? [...messages, messageFrom('user', prompt)] : messages,
    tools: asArray(asObject(body.toolConfig).tools).flatMap(readTool),
    previous_response_id: null,
  };
}

/** A reply or an event from InvokeModel for the models that give one text: Llama, Titan, Mistral and Command. */
function plainOutput(body: JsonObject): { text: unknown; stopReason: string | null } {
  const output = asObject(asArray(body.results ?? body.outputs ?? body.generations)[0] ?? body);
  return {
    text: output.generation ?? output.outputText ?? output.text,
    stopReason: asText(output.stop_reason ?? output.completionReason ?? output.finish_reason),
  };
}

export function readConverseReply(body: JsonObject): ModelReply {
  const plain = plainOutput(body);
  const embeddings = (body.embedding ?? body.embeddings) ? [labelPart('embedding')] : [];
  const counts = body.usage ?? {
    inputTokens: body.prompt_token_count ?? body.inputTextTokenCount,
    outputTokens: body.generation_token_count ?? asObject(asArray(body.results)[0]).tokenCount,
  };
  return {
    id: null,
    // Only a prompt router names the model that answered.
    model: asText(asObject(asObject(body.trace).promptRouter).invokedModelId),
    created: null,
    parts: [
      ...contentParts(asObject(asObject(body.output).message).content, converseParts),
      ...textParts(plain.text),
      ...embeddings,
    ],
    usage: readConverseUsage(asObject(counts)),
    cost_usd: null,
    error: errorIn(body),
    stop_reason: asText(body.stopReason) ?? plain.stopReason,
    pending: false,
  };
}

function objectAt(parent: JsonObject, key: string): JsonObject {
  if (!isObject(parent[key])) parent[key] = {};
  return parent[key] as JsonObject;
}

function addDelta(block: JsonObject, { text, toolUse, toolResult, reasoningContent }: JsonObject): void {
  appendText(block, 'text', text);
  if (isObject(toolUse)) appendText(objectAt(block, 'toolUse'), 'input', toolUse.input);
  if (toolResult) {
    const result = objectAt(block, 'toolResult');
    result.content = asArray(result.content).concat(toolResult);
  }
  if (!isObject(reasoningContent)) return;
  const reasoning = objectAt(block, 'reasoningContent');
  if (reasoningContent.redactedContent) reasoning.redactedContent = reasoningContent.redactedContent;
  else
    for (const key of ['text', 'signature'])
      appendText(objectAt(reasoning, 'reasoningText'), key, reasoningContent[key]);
}

function finishBlock(block: JsonObject): JsonObject {
  const json = asText(asObject(block.toolUse).input);
  if (json) objectAt(block, 'toolUse').input = tryParseExactJson(json) ?? json;
  return block;
}

/** Each event has one key, its type, as the AWS SDKs give it and as Nova sends it through InvokeModel. */
export function foldConverseStream(events: JsonObject[]): JsonObject {
  const body: JsonObject = {};
  const blocks = new Map<unknown, JsonObject>();
  const blockAt = (index: unknown): JsonObject => blocks.get(index) ?? (blocks.set(index, {}).get(index) as JsonObject);
  for (const event of events) {
    const { contentBlockStart: started, contentBlockDelta: added, messageStop, metadata } = event;
    if (isObject(added)) addDelta(blockAt(added.contentBlockIndex), asObject(added.delta));
    else if (isObject(started)) blocks.set(started.contentBlockIndex, { ...asObject(started.start) });
    else if (isObject(messageStop)) body.stopReason = messageStop.stopReason;
    else if (isObject(metadata)) {
      for (const key of ['usage', 'trace', 'serviceTier', 'performanceConfig']) body[key] = metadata[key];
    } else if (errorIn(event)) body.error = event.error ?? event;
    else {
      const { text, stopReason } = plainOutput(event);
      if (text) appendText(blockAt(0), 'text', text);
      body.stopReason ??= stopReason ?? undefined;
    }
  }
  return { ...body, output: { message: { role: 'assistant', content: [...blocks.values()].map(finishBlock) } } };
}
