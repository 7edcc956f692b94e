import type { DialectName } from '@/core/records/capture';

const ERROR_NAMES: Record<number, { type: string; gemini: string }> = {
  401: { type: 'authentication_error', gemini: 'UNAUTHENTICATED' },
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
