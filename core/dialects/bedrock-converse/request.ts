import {
  contentParts,
  jsonText,
  messageFrom,
  otherPart,
  systemMessages,
  textParts,
  toolCallPart,
  toolResultPart,
} from '@/core/dialects/parts';
import { asArray, asObject, asText, isObject, type JsonObject } from '@/core/json';
import type { ModelRequest, Part, ToolDefinition } from '@/core/records/capture';

const MEDIA = ['image', 'document', 'video', 'audio'];

function resultText(block: JsonObject): string {
  const media = MEDIA.find((kind) => block[kind]);
  return media ? `[${media}]` : jsonText(block.text ?? block.json ?? block);
}

/** A block has one key, which says what it is. */
export function converseParts(block: JsonObject): Part[] {
  const { text, toolUse, toolResult, reasoningContent, citationsContent, guardContent } = block;
  if (typeof text === 'string') return textParts(text);
  // Bedrock runs a server tool itself, and gives its result in the same reply.
  if (isObject(toolUse) && toolUse.type !== 'server_tool_use')
    return [toolCallPart(toolUse.toolUseId, toolUse.name, toolUse.input)];
  if (isObject(toolResult)) {
    const result = asArray(toolResult.content).filter(isObject).map(resultText).join('\n');
    const failed = toolResult.status === undefined ? undefined : toolResult.status === 'error';
    return [toolResultPart(toolResult.toolUseId, null, result, failed)];
  }
  if (isObject(reasoningContent)) {
    return reasoningContent.redactedContent
      ? [{ type: 'other', label: 'redacted_thinking', text: '' }]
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
  const messages = asArray(body.messages)
    .filter(isObject)
    .map((message) => messageFrom(message.role, contentParts(message.content, converseParts)));
  return {
    model: asText(body.modelId),
    messages: systemMessages(contentParts(body.system, converseParts)).concat(
      prompt.length > 0 ? [messageFrom('user', prompt)] : messages,
    ),
    tools: asArray(asObject(body.toolConfig).tools).flatMap(readTool),
    previous_response_id: null,
  };
}
