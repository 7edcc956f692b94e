import { parseTimestamp } from '@/core/captures/parse-timestamp';
import { readGeminiUsage } from '@/core/dialects/gemini/usage';
import { jsonText } from '@/core/dialects/parts';
import { asArray, asObject, asText, isObject, type JsonObject } from '@/core/json';
import type { Usage } from '@/core/records/capture';
import type { CaptureRecord, ToolCallRecord } from '@/core/records/record';
import { revisionOf, skillRefs } from './logged-call';
import type { OpenCall } from './open-calls';

export interface GeminiCall extends OpenCall, Pick<CaptureRecord, 'session' | 'project'> {
  /** The latest state of the logged message. */
  message: JsonObject;
  /** The logged tool calls, by the id of the message that holds them. */
  tools: Map<string, JsonObject[]>;
  request: JsonObject[];
}

/** Content is a string, a part, or a list of either. */
export function partsOf(content: unknown): JsonObject[] {
  const parts = [content].flat().map((part) => (asText(part) ? { text: part } : part));
  return parts.filter(isObject);
}

export function toolCallOf(tool: JsonObject): ToolCallRecord {
  const call = { id: asText(tool.id) ?? undefined, name: asText(tool.name) ?? 'unknown', arguments: tool.args };
  const failed = tool.status === 'error' || tool.status === 'cancelled';
  if (!tool.result && !failed) return call;
  const parts = partsOf(tool.result);
  const answer = asObject(asObject(parts.find((part) => part.functionResponse)?.functionResponse).response);
  const result = jsonText(answer.error ?? answer.output ?? parts[0]?.text ?? tool.resultDisplay ?? answer);
  if (failed || answer.error !== undefined) return { ...call, result, error: true };
  // A command that ran is a "success" whatever its exit code, which only its output tells.
  return tool.name === 'run_shell_command' ? { ...call, result } : { ...call, result, error: false };
}

function usageOf(tokens: JsonObject): Usage | null {
  const usageMetadata = {
    promptTokenCount: tokens.input,
    cachedContentTokenCount: tokens.cached,
    toolUsePromptTokenCount: tokens.tool,
    candidatesTokenCount: tokens.output,
    thoughtsTokenCount: tokens.thoughts,
  };
  return readGeminiUsage({ usageMetadata });
}

/** Null for a message without tokens, which is no call of its own: it is unfinished, or the CLI wrote it. */
export function geminiRecord({ id, message, request, session, project, tool_calls }: GeminiCall): CaptureRecord | null {
  const usage = usageOf(asObject(message.tokens));
  if (!usage) return null;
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
    skills: skillRefs(tool_calls),
  };
}
