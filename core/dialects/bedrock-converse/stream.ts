import { errorIn } from '@/core/dialects/error-message';
import { appendText } from '@/core/dialects/parts';
import { asArray, asObject, asText, isObject, type JsonObject } from '@/core/json';
import { tryParseExactJson } from '@/core/json-text';
import { plainOutput } from './reply';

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
