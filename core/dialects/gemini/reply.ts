import { errorIn } from '@/core/dialects/error-message';
import { timeOf } from '@/core/dialects/time';
import { asArray, asObject, asText, isObject, type JsonObject } from '@/core/json';
import type { ModelReply } from '@/core/records/capture';
import { field } from './field';
import { geminiParts } from './request';
import { readGeminiUsage } from './usage';

export function readGeminiReply(body: JsonObject): ModelReply {
  const candidates = asArray(body.candidates).filter(isObject);
  const candidate = candidates.find(({ index }) => !index) ?? candidates[0] ?? {};
  const blocked = asText(field(asObject(field(body, 'promptFeedback')), 'blockReason'));
  const embedded = body.embedding ?? body.embeddings ?? body.predictions;
  return {
    id: asText(field(body, 'responseId')),
    model: asText(field(body, 'modelVersion')),
    created: timeOf(field(body, 'createTime')),
    parts: embedded ? [{ type: 'other', label: 'embedding', text: '' }] : geminiParts(candidate.content),
    usage: readGeminiUsage(body),
    cost_usd: null,
    error: errorIn(body) ?? (blocked && `The prompt was blocked: ${blocked}`),
    stop_reason: asText(field(candidate, 'finishReason')),
    pending: false,
  };
}
