import { errorIn } from '@/core/dialects/error-message';
import { reportedCost } from '@/core/dialects/openai-chat/usage';
import { contentParts } from '@/core/dialects/parts';
import { asObject, asText, type JsonObject } from '@/core/json';
import type { ModelReply } from '@/core/records/capture';
import { addUsage } from '@/core/records/usage';
import { blockParts } from './request';
import { innerCalls, readMessagesUsage } from './usage';

export function readMessagesReply(body: JsonObject): ModelReply {
  const reported = asObject(body.usage);
  const usage = readMessagesUsage(reported);
  const inner = innerCalls(reported);
  return {
    id: asText(body.id),
    model: asText(body.model),
    created: null,
    parts: contentParts(body.content, blockParts),
    usage: usage && inner.reduce((sum, call) => addUsage(sum, call.usage), usage),
    inner_calls: inner,
    cost_usd: reportedCost(reported),
    error: errorIn(body),
    stop_reason: asText(body.stop_reason),
    pending: false,
  };
}
