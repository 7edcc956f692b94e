import type { ToolCallRecord } from '@/core/capture/record';
import { jsonText } from '@/core/dialects/parts';
import { parseEmbedded } from '@/core/importers/parse-embedded';
import { asArray, asObject, asText } from '@/core/json';
import { attribute, type Span, textAttribute } from './span';
import type { ChatMessage } from './span-messages';

function ranTool(span: Span): ToolCallRecord {
  const input = attribute(span, 'gen_ai.tool.call.arguments', 'gcp.vertex.agent.tool_call_args', 'input.value');
  const result = attribute(span, 'gen_ai.tool.call.result', 'gcp.vertex.agent.tool_response', 'output.value');
  return {
    id: textAttribute(span, 'gen_ai.tool.call.id', 'tool_call.id', 'tool.id'),
    name: textAttribute(span, 'gen_ai.tool.name', 'tool.name') ?? (span.name || 'tool'),
    arguments: parseEmbedded(input) ?? input,
    result: result === undefined ? (span.error ?? undefined) : jsonText(result),
    error: span.error ?? undefined,
    duration_ms: span.duration_ms,
  };
}

/**
 * The calls that a reply asked for, then any tool spans that match none of them. A result comes from the span that
 * ran the tool, or else from the next request.
 */
export function spanToolCalls(reply: ChatMessage, toolSpans: Span[], nextRequest: ChatMessage[]): ToolCallRecord[] {
  const ran = toolSpans.map(ranTool);
  const results = new Map(nextRequest.map(({ tool_call_id, content }) => [tool_call_id, content]));
  const asked = asArray(reply.tool_calls).map((raw) => {
    const id = asText(asObject(raw).id) ?? undefined;
    const { name, arguments: input } = asObject(asObject(raw).function);
    const at = ran.findIndex((tool) => (tool.id && id ? tool.id === id : tool.name === name));
    const [run] = at === -1 ? [] : ran.splice(at, 1);
    const result = run?.result ?? (id && results.get(id)) ?? undefined;
    return { ...run, id, name: asText(name) ?? 'unknown', arguments: parseEmbedded(input) ?? input, result };
  });
  return [...asked, ...ran];
}
