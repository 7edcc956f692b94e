import { errorIn } from '@/core/dialects/error-message';
import { textParts } from '@/core/dialects/parts';
import { timeOf } from '@/core/dialects/time';
import { asArray, asObject, asText, isObject, type JsonObject } from '@/core/json';
import type { ModelReply, Part } from '@/core/records/capture';
import { chatParts, hasRefusal } from './request';
import { readOpenAiUsage, reportedCost } from './usage';

export function readChatReply(body: JsonObject): ModelReply {
  const choices = asArray(body.choices).filter(isObject);
  const choice = choices.find(({ index }) => !index) ?? choices[0] ?? {};
  const usage = asObject(body.usage ?? asObject(body.x_groq).usage);
  const embeddings: Part[] = asObject(asArray(body.data)[0]).embedding
    ? [{ type: 'other', label: 'embedding', text: '' }]
    : [];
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
