import { explainError } from '@/core/database-errors';
import { isSkillgaugeError, messageOf } from '@/core/errors';

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** Ids, names and counts. Objects are ruled out, so that no request, row or capture is logged by accident. */
export type LogFields = Record<string, string | number | boolean | null | undefined>;
export type LogSink = (level: LogLevel, message: string, fields?: LogFields) => void;

// The dashboard is a bundle of its own, and reaches the server's logger through this.
const holder = globalThis as { skillgaugeLog?: LogSink };

/** Servers set one with `startLogging`, so that short commands never load a logging library. */
export function setLogSink(sink: LogSink): void {
  holder.skillgaugeLog = sink;
}

function at(level: LogLevel): (message: string, fields?: LogFields) => void {
  return (message, fields) => {
    if (holder.skillgaugeLog) holder.skillgaugeLog(level, message, fields);
    else if (level === 'warn' || level === 'error') console.error(message);
  };
}

export const log = { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };

/** For an error that nobody handles. Only a fault of ours comes with a stack. */
export function logFault(thrown: unknown, fields?: LogFields): void {
  const error = explainError(thrown);
  const stack = error instanceof Error && !isSkillgaugeError(error) ? error.stack : undefined;
  log.error(`Unexpected error: ${messageOf(error)}`, { ...fields, stack });
}
