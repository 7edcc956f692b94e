import type { ModelReply } from '@/core/records/capture';

/** The stop reasons of every dialect, in lower case, after which a reply is no answer. */
const STOP_REASONS: Record<string, string[]> = {
  'was cut off at the output limit': ['length', 'max_tokens', 'max_output_tokens'],
  'was cut off at the end of the context window': ['model_context_window_exceeded', 'model_length'],
  'was cut off by the provider': [
    'abort',
    'cancelled',
    'compaction',
    'continuation',
    'image_other',
    'incomplete',
    'insufficient_system_resource',
    'max_messages',
    'network_error',
    'no_image',
    'other',
    'pause_turn',
    'repetition',
    'server_timeout',
    'steered',
    'too_many_tool_calls',
  ],
  'was cut off as malformed': [
    'function_call_filter',
    'malformed_function_call',
    'malformed_model_output',
    'malformed_response',
    'malformed_tool_use',
    'missing_thought_signature',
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
    'sensitive',
    'spii',
  ],
  'was refused by the model': ['refusal'],
};

const DESCRIPTIONS = new Map(
  Object.entries(STOP_REASONS).flatMap(([description, reasons]) =>
    reasons.map((reason) => [reason, description] as const),
  ),
);

/** Completes "The reply …" for one that was cut off, filtered or refused. Null for one that the model finished. */
export function whyUnfinished({ stop_reason, refused, parts }: ModelReply): string | null {
  const reason = refused ? 'refusal' : (stop_reason ?? '');
  // Gemini's Chat Completions adds its own reason, as in `content_filter: RECITATION`.
  const description = DESCRIPTIONS.get(reason.toLowerCase().replace(/:.*/, ''));
  if (description === undefined) return null;
  const last = parts.at(-1);
  return `${description} (${reason})${last?.type === 'tool_call' ? `, in a call to ${last.name}` : ''}`;
}
