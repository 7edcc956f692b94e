import { errorIn } from '@/core/dialects/error-message';
import { contentParts, textParts } from '@/core/dialects/parts';
import { asArray, asObject, asText, type JsonObject } from '@/core/json';
import type { ModelReply, Part } from '@/core/records/capture';
import { converseParts } from './request';
import { readConverseUsage } from './usage';

/** A reply or an event from InvokeModel for the models that give one text: Llama, Titan, Mistral and Command. */
export function plainOutput(body: JsonObject): { text: unknown; stopReason: string | null } {
  const output = asObject(asArray(body.results ?? body.outputs ?? body.generations)[0] ?? body);
  return {
    text: output.generation ?? output.outputText ?? output.text,
    stopReason: asText(output.stop_reason ?? output.completionReason ?? output.finish_reason),
  };
}

export function readConverseReply(body: JsonObject): ModelReply {
  const plain = plainOutput(body);
  const embeddings: Part[] =
    (body.embedding ?? body.embeddings) ? [{ type: 'other', label: 'embedding', text: '' }] : [];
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
