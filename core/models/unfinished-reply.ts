import type { ModelReply } from '@/core/capture/capture';

/** The stop reasons of every dialect, in lower case, after which a reply is no answer. */
const STOP_REASONS: Record<string, string[]> = {
  'was cut off at the output limit': ['length', 'max_tokens', 'max_output_tokens'],
  'was cut off at the end of the context window': ['model_context_window_exceeded', 'model_length'],
  'was cut off by the provider': [
    'abort',
    'cancelled',
    'continuation',
    'incomplete',
    'insufficient_system_resource',
    'other',
    'pause_turn',
    'server_timeout',
    'too_many_tool_calls',
  ],
  'was cut off as malformed': [
    'malformed_function_call',
    'malformed_model_output',
    'malformed_response',
    'malformed_tool_use',
    'schema_enforcement_failed',
    'unexpected_tool_call',
  ],
  'was filtered by the provider': [
    'blocklist',
    'content_filter',
    'content_filtered',
    'guardrail_intervened',
    'image_prohibited_content',
    'image_recitation',
    'image_safety',
    'language',
    'model_armor',
    'prohibited_content',
    'recitation',
    'safety',
    'spii',
  ],
  'was refused by the model': ['refusal'],
};

const FATES = new Map(
  Object.entries(STOP_REASONS).flatMap(([fate, reasons]) => reasons.map((reason) => [reason, fate] as const)),
);

/** Completes "The reply …" for one that was cut off, filtered or refused. Null for one that the model finished. */
export function whyUnfinished({ stop_reason, refused, parts }: ModelReply): string | null {
  const reason = refused ? 'refusal' : (stop_reason ?? '');
  const fate = FATES.get(reason.toLowerCase());
  if (fate === undefined) return null;
  const last = parts.at(-1);
  return `${fate} (${reason})${last?.type === 'tool_call' ? `, in a call to ${last.name}` : ''}`;
}
