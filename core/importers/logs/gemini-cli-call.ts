import type { Usage } from '@/core/capture/capture';
import { parseTimestamp } from '@/core/capture/parse-timestamp';
import type { CaptureRecord, ToolCallRecord } from '@/core/capture/record';
import { asArray, asObject, asText, isObject, type JsonObject } from '@/core/json';
import { count, failureText, revisionOf, skillRefs, wholeUsage } from './logged-call';
import type { OpenCall } from './open-calls';

export interface GeminiCall extends OpenCall, Pick<CaptureRecord, 'session' | 'project'> {
  /** The latest state of the logged message. */
  message: JsonObject;
  request: JsonObject[];
}

/** Content is a string, a part, or a list of either. */
export function partsOf(content: unknown): JsonObject[] {
  const parts = [content].flat().map((part) => (asText(part) ? { text: part } : part));
  return parts.filter(isObject);
}

export function loggedTools(message: JsonObject): JsonObject[] {
  return asArray(message.toolCalls).filter(isObject);
}

export function toolCallOf(tool: JsonObject): ToolCallRecord {
  const call = { id: asText(tool.id) ?? undefined, name: String(tool.name), arguments: tool.args };
  const failed = tool.status === 'error' || tool.status === 'cancelled';
  if (!tool.result && !failed) return call;
  const parts = partsOf(tool.result);
  const answer = asObject(asObject(parts.find((part) => part.functionResponse)?.functionResponse).response);
  const text = answer.error ?? answer.output ?? parts[0]?.text ?? tool.resultDisplay ?? answer;
  const result = typeof text === 'string' ? text : JSON.stringify(text);
  return { ...call, result, error: (failed || answer.error !== undefined) && failureText(result) };
}

function usageOf(tokens: JsonObject): Usage {
  return wholeUsage({
    input_tokens: count(tokens.input) + count(tokens.tool),
    cache_read_tokens: count(tokens.cached),
    output_tokens: count(tokens.output) + count(tokens.thoughts),
    reasoning_tokens: count(tokens.thoughts),
  });
}

/** Null for a message without tokens, which is no call of its own: it is unfinished, or the CLI wrote it. */
export function geminiRecord({ id, message, request, session, project, tool_calls }: GeminiCall): CaptureRecord | null {
  if (!isObject(message.tokens)) return null;
  const usage = usageOf(message.tokens);
  const model = asText(message.model) ?? undefined;
  const thoughts = asArray(message.thoughts).map(asObject);
  const parts = [
    ...thoughts.map(({ subject, description }) => ({
      thought: true,
      text: [subject, description].filter(Boolean).join('\n'),
    })),
    ...partsOf(message.content).filter((part) => !part.functionCall),
    ...tool_calls.map((tool) => ({ functionCall: { id: tool.id, name: tool.name, args: tool.arguments } })),
  ];
  const activated = tool_calls.filter((tool) => tool.name === 'activate_skill');
  return {
    id,
    origin: 'gemini-cli',
    dialect: 'gemini',
    revision: revisionOf(usage, parts.length, tool_calls),
    timestamp: parseTimestamp(message.timestamp),
    session,
    project,
    model,
    usage,
    request: { contents: request },
    response: { modelVersion: model, candidates: [{ content: { role: 'model', parts } }] },
    tool_calls,
    skills: skillRefs(activated.flatMap((tool) => asText(asObject(tool.arguments).name) ?? [])),
  };
}
