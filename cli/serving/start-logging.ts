import { isatty } from 'node:tty';
import { format } from 'node:util';
import pc from 'picocolors';
import { pino } from 'pino';
import { logLevel } from '@/adapters/env';
import { type LogLevel, log, setLogSink } from '@/adapters/log';
import { safeText } from '@/cli/output';
import { explainError } from '@/core/database-errors';
import { loggableText } from '@/core/system/loggable-text';
import type { RoleName } from '@/core/system/roles';

const COLOURS: Record<LogLevel, (text: string) => string> = {
  debug: pc.dim,
  info: pc.green,
  warn: pc.yellow,
  error: pc.red,
};

function readable(line: string): string {
  const { time, level, role, msg, stack, pid: _pid, hostname: _hostname, ...fields } = JSON.parse(line);
  const details = Object.entries(fields).map(([name, value]) => ` ${name}=${value}`);
  const head = `${pc.dim(new Date(time).toTimeString().slice(0, 8))} ${COLOURS[level as LogLevel](level)} ${role}`;
  return `${head}: ${safeText(msg)}${pc.dim(safeText(details.join('') + (stack ? `\n${stack}` : '')))}\n`;
}

/** Sends this thread's log to stderr: as JSON lines, unless a person is watching. */
export function startLogging(role: RoleName): void {
  const logger = pino(
    {
      level: logLevel(),
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }), bindings: (bindings) => ({ ...bindings, role }) },
    },
    isatty(2) ? { write: (line) => process.stderr.write(readable(line)) } : process.stderr,
  );
  setLogSink((level, message, fields = {}) => {
    if (!logger.isLevelEnabled(level)) return;
    const entries = Object.entries(fields).map(([name, value]) => [
      name,
      typeof value === 'string' ? loggableText(value) : value,
    ]);
    logger[level](Object.fromEntries(entries), loggableText(message));
  });
  // Next and other libraries report through the console, and an error's other properties may hold a query's values.
  for (const level of ['warn', 'error'] as const) {
    console[level] = (...parts: unknown[]) =>
      log[level](format(...parts.map(explainError).map((part) => (part instanceof Error ? part.stack : part))));
  }
}
