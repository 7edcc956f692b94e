import { parseTimestamp } from '@/core/capture/parse-timestamp';
import type { CaptureRecord, ToolCallRecord } from '@/core/capture/record';
import { parseEmbedded } from '@/core/importers/logs/logged-call';
import { asNumber, asObject, asText } from '@/core/json';
import { attribute, type Span } from './span';
import { type ChatMessage, replyMessage, requestMessages, textOrJson, toolDefinitions } from './span-messages';
import { spanUsage } from './span-usage';

function label(span: Span, ...keys: string[]): string | undefined {
  const value = attribute(span, ...keys);
  return value === undefined ? undefined : String(value);
}

function ranTool(span: Span): ToolCallRecord {
  const input = attribute(span, 'gen_ai.tool.call.arguments', 'gcp.vertex.agent.tool_call_args', 'input.value');
  const result = attribute(span, 'gen_ai.tool.call.result', 'gcp.vertex.agent.tool_response', 'output.value');
  return {
    id: label(span, 'gen_ai.tool.call.id', 'tool_call.id', 'tool.id'),
    name: label(span, 'gen_ai.tool.name', 'tool.name') ?? (span.name || 'tool'),
    arguments: parseEmbedded(input) ?? input,
    result: result === undefined ? (span.error ?? undefined) : textOrJson(result),
    error: span.error ?? undefined,
    duration_ms: span.duration_ms,
  };
}

/** The calls that the reply asked for, each with the span that ran it; then any spans that match none. */
function toolCallsOf(reply: ChatMessage, toolSpans: Span[]): ToolCallRecord[] {
  const ran = toolSpans.map(ranTool);
  const asked = (Array.isArray(reply.tool_calls) ? reply.tool_calls : []).map((raw) => {
    const id = asText(asObject(raw).id) ?? undefined;
    const { name, arguments: input } = asObject(asObject(raw).function);
    const at = ran.findIndex((tool) => (tool.id && id ? tool.id === id : tool.name === name));
    const [run] = at === -1 ? [] : ran.splice(at, 1);
    return { ...run, id, name: String(name), arguments: parseEmbedded(input) ?? input };
  });
  return [...asked, ...ran];
}

/** One model call. Without tool spans, its calls are read from the reply and answered by the next request. */
export function spanRecord(span: Span, toolSpans: Span[]): CaptureRecord {
  const requested = label(span, 'gen_ai.request.model', 'llm.model_name', 'embedding.model_name');
  const model = label(span, 'gen_ai.response.model') ?? requested;
  const id = label(span, 'gen_ai.response.id') ?? asText(asObject(parseEmbedded(span.attributes['output.value'])).id);
  const message = replyMessage(span);
  const tools = toolDefinitions(span);
  return {
    origin: 'otlp',
    dialect: 'openai-chat',
    response_id: id ?? undefined,
    timestamp: parseTimestamp(span.start),
    duration_ms: span.duration_ms ?? undefined,
    provider: label(span, 'gen_ai.provider.name', 'llm.provider', 'gen_ai.system', 'llm.system'),
    model,
    usage: spanUsage(span),
    cost_usd: asNumber(attribute(span, 'llm.cost.total', 'gen_ai.usage.cost')) ?? undefined,
    session: label(span, 'gen_ai.conversation.id', 'session.id') ?? span.trace_id,
    user: label(span, 'user.id', 'enduser.id'),
    project: label(span, 'openinference.project.name', 'service.name')?.replace(/^unknown_service.*/, '') || undefined,
    error: span.error ?? undefined,
    request: { model: requested, messages: requestMessages(span), ...(tools.length > 0 && { tools }) },
    response: { object: 'chat.completion', model, choices: span.error && !message.content ? [] : [{ message }] },
    tool_calls: toolSpans.length > 0 ? toolCallsOf(message, toolSpans) : undefined,
  };
}
