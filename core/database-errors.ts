import { isSkillgaugeError, SkillgaugeError } from './errors';

/** Sockets, postgres.js's own codes, and the SQL states for a lost connection or a server that stops or starts. */
const UNREACHABLE = /^(ECONNREFUSED|ECONNRESET|EPIPE|ETIMEDOUT|CONNECT(ION)?_\w+|08\w{3}|57P0[123]|53300)$/;
/** NUL in text or in jsonb. */
const UNSTORABLE = /^(22021|22P05)$/;

/** The error to show. A failed query's own message is its SQL and parameters, which may hold captured text. */
export function explainError(error: unknown): unknown {
  if (!(error instanceof Error) || isSkillgaugeError(error) || !('query' in error)) return error;
  const reason = (error.cause ?? error) as NodeJS.ErrnoException;
  const code = reason.code ?? '';
  if (UNREACHABLE.test(code)) return new SkillgaugeError('unavailable', `The database cannot be reached (${code}).`);
  if (UNSTORABLE.test(code)) return new SkillgaugeError('invalid', 'The input contains a NUL character.');
  return reason;
}
