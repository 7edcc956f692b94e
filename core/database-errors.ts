import { isSkillgaugeError, messageOf, SkillgaugeError, systemCode } from './errors';

/** Sockets, postgres.js's own codes, and the SQL states for a lost connection or a server that stops or starts. */
const UNREACHABLE = /^(ECONNREFUSED|ECONNRESET|EPIPE|ETIMEDOUT|CONNECT(ION)?_\w+|08\w{3}|57P0[123]|53300)$/;
/** NUL in text or in jsonb. */
const UNSTORABLE = /^(22021|22P05)$/;

const DISK_FULL = '53100';
const DATABASE_FULL = "The database's disk is full.";

/** Goes by the words, which are all that is left of the cause in a server's answer. */
export function isDatabaseFull(error: unknown): boolean {
  return messageOf(explainError(error)).includes(DATABASE_FULL);
}

/** An error in the middle of a COPY comes without its query. */
function isFromDatabase(error: Error): boolean {
  return 'query' in error || error.name === 'PostgresError' || systemCode(error).startsWith('CONNECTION_');
}

/** The error to show. A failed query's own message is its SQL and parameters, which may hold captured text. */
export function explainError(error: unknown): unknown {
  if (!(error instanceof Error) || isSkillgaugeError(error) || !isFromDatabase(error)) return error;
  const reason = error.cause ?? error;
  const code = systemCode(reason);
  if (UNREACHABLE.test(code)) return new SkillgaugeError('unavailable', `The database cannot be reached (${code}).`);
  if (code === DISK_FULL) {
    const advice = 'Make room and try again: what was stored is kept, and is not stored twice.';
    return new SkillgaugeError('unavailable', `${DATABASE_FULL} ${advice}`);
  }
  if (UNSTORABLE.test(code)) return new SkillgaugeError('invalid', 'The input contains a NUL character.');
  return reason;
}

export function isDatabaseDown(error: unknown): boolean {
  if (!(error instanceof Error) || isSkillgaugeError(error)) return false;
  return UNREACHABLE.test(systemCode(error.cause ?? error));
}

/** Of a failure to open the database: it says that it is starting or full, or it is slow to answer. */
export function isDatabaseStarting(error: unknown): boolean {
  return error instanceof Error && /^(57P03|53300|CONNECT_TIMEOUT)$/.test(systemCode(error.cause));
}

/** Of a failure to open the database: nothing answers there, as before its container has a name and a port. */
export function isDatabaseAbsent(error: unknown): boolean {
  const code = error instanceof Error ? systemCode(error.cause) : '';
  // A pooler answers a wrong password with 08P01.
  return code !== '08P01' && (UNREACHABLE.test(code) || /^(ENOTFOUND|EAI_AGAIN|ENOENT|E(HOST|NET)UNREACH)$/.test(code));
}
