import { errorIn } from '@/core/dialects/error-message';
import { hasRefusal } from '@/core/dialects/openai-chat/request';
import { readOpenAiUsage, reportedCost } from '@/core/dialects/openai-chat/usage';
import { timeOf } from '@/core/dialects/time';
import { asArray, asObject, asText, isObject, type JsonObject } from '@/core/json';
import type { ModelReply } from '@/core/records/capture';
import { itemParts } from './request';

export function readResponsesReply(body: JsonObject): ModelReply {
  const running = body.status === 'in_progress';
  // A stream that broke off is left in progress too, but nothing more will come of it.
  const pending = body.status === 'queued' || (running && body.background === true);
  const usage = pending ? {} : asObject(body.usage);
  const items = asArray(body.output).filter(isObject);
  return {
    id: asText(body.id),
    model: asText(body.model),
    created: timeOf(body.created_at),
    // A compacted conversation hands the user's own messages back.
    parts: items.filter(({ role }) => role === undefined || role === 'assistant').flatMap(itemParts),
    usage: readOpenAiUsage(usage),
    cost_usd: reportedCost(usage),
    error: errorIn(body) ?? (body.status === 'failed' ? 'The response failed' : null),
    stop_reason: pending || running ? null : asText(asObject(body.incomplete_details).reason ?? body.status),
    ...(items.some(hasRefusal) && { refused: true }),
    pending,
  };
}
