import { appendText } from '@/core/dialects/parts';
import { asArray, asNumber, asObject, isObject, type JsonObject } from '@/core/json';
import { field } from './field';
import { readGeminiUsage } from './usage';

interface Candidate {
  index: number;
  content: { role: 'model'; parts: JsonObject[] };
  finishReason?: unknown;
  groundingMetadata?: JsonObject;
}

const KEPT_FIELDS = ['responseId', 'modelVersion', 'createTime', 'promptFeedback', 'error'];

function addPart(parts: JsonObject[], part: JsonObject): void {
  const last = parts.at(-1);
  const continues = typeof part.text === 'string' && typeof last?.text === 'string' && !last.thought === !part.thought;
  if (continues) appendText(last, 'text', part.text);
  else parts.push(part);
}

export function foldGeminiStream(events: JsonObject[]): JsonObject {
  const body: JsonObject = {};
  const candidates = new Map<number, Candidate>();
  for (const event of events) {
    for (const name of KEPT_FIELDS) body[name] = field(event, name) ?? body[name];
    if (readGeminiUsage(event)) body.usageMetadata = field(event, 'usageMetadata');
    for (const chunk of asArray(event.candidates).filter(isObject)) {
      const index = asNumber(chunk.index) ?? 0;
      const candidate: Candidate = candidates.get(index) ?? { index, content: { role: 'model', parts: [] } };
      candidates.set(index, candidate);
      for (const part of asArray(asObject(chunk.content).parts).filter(isObject))
        addPart(candidate.content.parts, part);
      candidate.finishReason = field(chunk, 'finishReason') ?? candidate.finishReason;
      const webSearchQueries = field(asObject(field(chunk, 'groundingMetadata')), 'webSearchQueries');
      if (asArray(webSearchQueries).length > 0) candidate.groundingMetadata = { webSearchQueries };
    }
  }
  body.candidates = [...candidates.values()];
  return body;
}
