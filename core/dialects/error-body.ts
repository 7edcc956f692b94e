import type { DialectName } from '@/core/records/capture';

const ERROR_NAMES: Record<number, { type: string; gemini: string }> = {
  401: { type: 'authentication_error', gemini: 'UNAUTHENTICATED' },
  402: { type: 'billing_error', gemini: 'FAILED_PRECONDITION' },
  403: { type: 'permission_error', gemini: 'PERMISSION_DENIED' },
  404: { type: 'not_found_error', gemini: 'NOT_FOUND' },
  429: { type: 'rate_limit_error', gemini: 'RESOURCE_EXHAUSTED' },
  504: { type: 'timeout_error', gemini: 'DEADLINE_EXCEEDED' },
};

/** An error in the shape that a dialect's clients know how to show. OpenAI's serves where the dialect is unknown. */
export function errorBody(dialect: DialectName | null, status: number, message: string): object {
  const { type, gemini } =
    ERROR_NAMES[status] ??
    (status >= 500
      ? { type: 'api_error', gemini: 'UNAVAILABLE' }
      : { type: 'invalid_request_error', gemini: 'INVALID_ARGUMENT' });
  if (dialect === 'anthropic-messages') return { type: 'error', error: { type, message } };
  if (dialect === 'gemini') return { error: { code: status, message, status: gemini } };
  if (dialect === 'bedrock-converse') return { message };
  return { error: { message, type, param: null, code: null } };
}

/**
 * A refusal for want of money, which the dialect's clients show at once. No one status does that: after a 400 Claude Code
 * tries again and then other models, Codex retries a 402, and it hides the message of a 429.
 */
export function billingError(dialect: DialectName, message: string): { status: number; body: object } {
  if (!dialect.startsWith('openai')) return { status: 402, body: errorBody(dialect, 402, message) };
  const error = { message, type: 'invalid_request_error', param: null, code: 'billing_hard_limit_reached' };
  return { status: 400, body: { error } };
}
