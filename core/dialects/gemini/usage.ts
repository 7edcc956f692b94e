import { sum } from '@/core/arithmetic';
import { asArray, asObject, type JsonObject } from '@/core/json';
import type { Usage } from '@/core/records/capture';
import { asCount, consistentUsage, ZERO_USAGE } from '@/core/records/usage';
import { field } from './field';

/** Vertex counts each embedded text on its own. */
function embeddingUsage(body: JsonObject): Usage | null {
  const counts = asArray(body.predictions ?? body.embeddings).flatMap((item) => {
    const embedding = asObject(asObject(item).embeddings ?? item);
    return asCount(field(asObject(embedding.statistics), 'tokenCount')) ?? [];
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
  const thoughts = count('thoughtsTokenCount') ?? 0;
  return consistentUsage({
    ...ZERO_USAGE,
    input_tokens: (prompt ?? 0) + (count('toolUsePromptTokenCount') ?? 0),
    cache_read_tokens: count('cachedContentTokenCount') ?? 0,
    output_tokens: (reply ?? 0) + thoughts,
    reasoning_tokens: thoughts,
  });
}
