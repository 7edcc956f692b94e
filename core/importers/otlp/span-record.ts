import { parseTimestamp } from '@/core/captures/parse-timestamp';
import { asNumber, asObject, asText } from '@/core/json';
import { parseEmbedded } from '@/core/json-text';
import type { CaptureRecord } from '@/core/records/record';
import { attribute, type Span, textAttribute } from './span';
import { replyMessage, requestMessages, toolDefinitions } from './span-messages';
import { askedTools, withToolSpans } from './span-tools';
import { lacksOutputCount, spanBilling, spanUsage } from './span-usage';

export function spanLabels(span: Span): Pick<CaptureRecord, 'session' | 'user' | 'project'> {
  const service = textAttribute(span, 'openinference.project.name', 'service.name');
  return {
    session: textAttribute(span, 'gen_ai.conversation.id', 'session.id'),
    user: textAttribute(span, 'user.id', 'enduser.id'),
    project: service?.startsWith('unknown_service') ? undefined : service,
  };
}

function providerOf(span: Span): string | undefined {
  // The Vercel AI SDK adds the API, as in `openai.responses`.
  const ofSdk = textAttribute(span, 'ai.model.provider')?.split('.')[0];
  return ofSdk ?? textAttribute(span, 'gen_ai.provider.name', 'llm.provider', 'gen_ai.system', 'llm.system');
}

/** One model call, with the tools that ran between it and the `next`. */
export function spanRecord(span: Span, toolSpans: Span[], next: Span | undefined): CaptureRecord {
  const requested = textAttribute(
    span,
    'gen_ai.request.model',
    'llm.model_name',
    'embedding.model_name',
    'ai.model.id',
    'langfuse.observation.model.name',
    'mlflow.llm.model',
    'model',
  );
  const model = textAttribute(span, 'gen_ai.response.model', 'ai.response.model') ?? requested;
  const id =
    textAttribute(span, 'gen_ai.response.id', 'ai.response.id') ??
    asText(asObject(parseEmbedded(span.attributes['output.value'])).id);
  const message = replyMessage(span);
  const tools = toolDefinitions(span);
  const billing = spanBilling(span);
  return {
    origin: 'otlp',
    dialect: 'openai-chat',
    response_id: id ?? undefined,
    timestamp: parseTimestamp(span.start),
    duration_ms: span.duration_ms ?? undefined,
    provider: providerOf(span),
    model,
    usage: spanUsage(span),
    ...(lacksOutputCount(span) && { usage_estimated: true }),
    cost_usd: asNumber(attribute(span, 'llm.cost.total', 'gen_ai.usage.cost')) ?? undefined,
    ...spanLabels(span),
    error: span.error ?? undefined,
    request: { model: requested, messages: requestMessages(span), ...(tools.length > 0 && { tools }) },
    response: {
      object: 'chat.completion',
      model,
      choices: span.error && !message.content ? [] : [{ message }],
      ...(billing && { usage: billing }),
    },
    tool_calls: withToolSpans(askedTools(message), toolSpans, next),
  };
}
