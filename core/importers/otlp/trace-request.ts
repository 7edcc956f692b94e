import { field } from '@/core/dialects/field';
import type { Found, Importer } from '@/core/importers/importer';
import { asArray, asObject, asText, type JsonObject, tryParseJson } from '@/core/json';
import { attribute, type SpanKind } from './span';

const KINDS = new Map<string, SpanKind>([
  ...['chat', 'generate_content', 'text_completion', 'embeddings', 'llm', 'embedding', 'generation', 'chat_model'].map(
    (n) => [n, 'model'] as const,
  ),
  ...['execute_tool', 'tool'].map((name) => [name, 'tool'] as const),
  ...['invoke_agent', 'invoke_workflow', 'create_agent', 'agent', 'chain'].map((name) => [name, 'group'] as const),
]);

function plainValue(value: unknown): unknown {
  const [kind, held] = Object.entries(asObject(value))[0] ?? ['', value];
  if (/^(int|double)/.test(kind)) return Number(held);
  if (kind.startsWith('array')) return asArray(asObject(held).values).map(plainValue);
  return kind.startsWith('kvlist') ? attributesOf(asObject(held).values) : held;
}

/** MLflow writes every value as JSON, text included. */
function unquoted(key: string, value: unknown): unknown {
  return key.startsWith('mlflow.') && asText(value)?.startsWith('"') ? (tryParseJson(String(value)) ?? value) : value;
}

function attributesOf(list: unknown): JsonObject {
  const pairs = asArray(list).map(asObject);
  return Object.fromEntries(pairs.map(({ key, value }) => [key, unquoted(String(key), plainValue(value))]));
}

function hexId(id: unknown): string | null {
  const text = asText(id);
  if (!text || text.length > 64) return null;
  return /^[0-9a-f]+$/i.test(text) ? text.toLowerCase() : Buffer.from(text, 'base64').toString('hex') || null;
}

/** Where each convention says what a span is. */
const KIND_KEYS = [
  'openinference.span.kind',
  'gen_ai.operation.name',
  'traceloop.span.kind',
  'langfuse.observation.type',
  'langsmith.span.kind',
  'mlflow.spanType',
];

function kindOf(name: unknown, attributes: JsonObject): SpanKind {
  const kind = KINDS.get(String(attribute({ attributes }, ...KIND_KEYS)).toLowerCase());
  if (kind) return kind;
  if (attribute({ attributes }, 'gen_ai.tool.name', 'ai.toolCall.name')) return 'tool';
  // The Vercel AI SDK's `ai.generateText` holds an `ai.generateText.doGenerate` for each call.
  const operation = asText(attributes['ai.operationId']);
  if (operation?.startsWith('ai.')) return /\.do[A-Z]/.test(operation) ? 'model' : 'group';
  if (attributes['span.type'] === 'llm_request' || name === 'claude_code.llm_request') return 'model';
  const model = attribute({ attributes }, 'gen_ai.request.model', 'gen_ai.response.model', 'llm.model_name');
  return model ? 'model' : 'other';
}

function readSpan(raw: JsonObject, resource: JsonObject, line: number): Found {
  const trace_id = hexId(field(raw, 'traceId'));
  const span_id = hexId(field(raw, 'spanId'));
  if (!trace_id || !span_id) return { line, reason: 'A span has no trace id or no span id.' };
  const own = attributesOf(raw.attributes);
  const ofEvents = attributesOf(asArray(raw.events).flatMap((event) => asArray(asObject(event).attributes)));
  const attributes = { ...resource, ...ofEvents, ...own };
  const start = Math.round(Number(field(raw, 'startTimeUnixNano')) / 1e6);
  const duration = Math.round(Number(field(raw, 'endTimeUnixNano')) / 1e6) - start;
  const { code, message } = asObject(raw.status);
  const cause = asText(message) ?? attribute({ attributes }, 'exception.message', 'error.type') ?? 'The span failed.';
  const span = {
    trace_id,
    span_id,
    parent_id: hexId(field(raw, 'parentSpanId')),
    name: asText(raw.name) ?? '',
    kind: kindOf(raw.name, own),
    start: start > 0 ? start : null,
    duration_ms: start > 0 && duration >= 0 ? duration : null,
    error: code === 2 || code === 'STATUS_CODE_ERROR' ? String(cause) : null,
    attributes,
  };
  return { line, span };
}

function resourcesOf(request: JsonObject): unknown {
  return field(request, 'resourceSpans') ?? request.batches;
}

/** An OTLP export request, under today's keys or the older ones that Tempo writes. */
export const traceRequests: Importer = {
  recognises: (entry) => Array.isArray(resourcesOf(entry)),
  read: (entry, line) =>
    asArray(resourcesOf(entry)).flatMap((group) => {
      const resource = attributesOf(asObject(asObject(group).resource).attributes);
      const scopes = asArray(field(group, 'scopeSpans') ?? field(group, 'instrumentationLibrarySpans'));
      const spans = scopes.flatMap((scope) => asArray(asObject(scope).spans));
      return spans.map((span) => readSpan(asObject(span), resource, line));
    }),
  flush: () => [],
};
