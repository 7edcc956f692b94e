import { asObject, type JsonObject, objectsIn } from '@/core/json';
import type { Usage } from '@/core/records/capture';
import { asCount, usageFrom } from '@/core/records/usage';

/** Where Bedrock adds its own counts to the last event of a stream from InvokeModel, whatever the model. */
export const INVOCATION_METRICS = 'amazon-bedrock-invocationMetrics';

/** Reads Converse's `usage` and the invocation metrics. Their input count leaves out what the cache read or wrote. */
export function readConverseUsage(usage: JsonObject): Usage | null {
  const uncached = asCount(usage.inputTokens ?? usage.inputTokenCount);
  const output = asCount(usage.outputTokens ?? usage.outputTokenCount);
  if (uncached === null && output === null) return null;
  const read = asCount(usage.cacheReadInputTokens ?? usage.cacheReadInputTokenCount) ?? 0;
  const written = asCount(usage.cacheWriteInputTokens ?? usage.cacheWriteInputTokenCount) ?? 0;
  const forHour = asCount(objectsIn(usage.cacheDetails).find(({ ttl }) => ttl === '1h')?.inputTokens) ?? 0;
  return usageFrom({ input: (uncached ?? 0) + read + written, read, written, forHour, output: output ?? 0 });
}

/** The headers in which InvokeModel reports the usage of a whole reply, under the names of the invocation metrics. */
const COUNT_HEADERS = {
  inputTokenCount: 'x-amzn-bedrock-input-token-count',
  outputTokenCount: 'x-amzn-bedrock-output-token-count',
  cacheReadInputTokenCount: 'x-amzn-bedrock-cache-read-input-token-count',
  cacheWriteInputTokenCount: 'x-amzn-bedrock-cache-write-input-token-count',
};

const COUNT_HEADER_NAMES = Object.values(COUNT_HEADERS);

export function isCountHeader(name: string): boolean {
  return COUNT_HEADER_NAMES.includes(name);
}

/** Those of a reply's headers that hold counts, if it has any. */
export function countHeaders(headers: JsonObject): JsonObject | undefined {
  if (headers[COUNT_HEADERS.inputTokenCount] === undefined) return undefined;
  return Object.fromEntries(Object.entries(headers).filter(([name]) => isCountHeader(name)));
}

/** What Bedrock itself counted, which is all the usage there is for a model whose own format has none. */
export function invocationUsage(body: JsonObject, headers: JsonObject): Usage | null {
  const metrics =
    body[INVOCATION_METRICS] ??
    (countHeaders(headers) &&
      Object.fromEntries(Object.entries(COUNT_HEADERS).map(([name, header]) => [name, headers[header]])));
  return metrics ? readConverseUsage(asObject(metrics)) : null;
}
