import { explainError } from '@/core/database-errors';
import { isSkillgaugeError, messageOf } from '@/core/errors';

export const EXIT = { fine: 0, checkFailed: 1, couldNotRun: 2 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

let json = false;
let reported = false;

export function setJsonOutput(wanted: boolean): void {
  json = wanted;
}

export function isJsonOutput(): boolean {
  return json;
}

/** Shows control characters instead of obeying them. Anything that a user, file or model wrote goes through this. */
export function safeText(text: string): string {
  return text.replace(/\r\n/g, '\n').replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

export function oneLine(text: string): string {
  return safeText(text).replace(/\s+/g, ' ');
}

/** Only a terminal obeys control characters. In a file, a patch or a CSV must stay exact. */
export function exactText(text: string): string {
  return process.stdout.isTTY ? safeText(text) : text;
}

export function dayOf(date: Date | null): string {
  return date?.toISOString().slice(0, 10) ?? 'never';
}

/** Text that may be left out, as by `count > 0 && text`. */
export type OptionalText = string | false | null | undefined;

export function joinNonEmpty(parts: OptionalText[], separator: string = '\n'): string {
  return parts.filter(Boolean).join(separator);
}

/** Groups of lines with a blank line between them. Empty lines and groups are left out. */
export function paragraphs(groups: OptionalText[][]): string {
  const texts = groups.map((lines) => joinNonEmpty(lines));
  return joinNonEmpty(texts, '\n\n');
}

/** A command's one result: `value` under `--json`, else the text for people, which may carry colours. */
export function report<Value>(value: Value, forPeople: (value: Value) => string): void {
  reported = true;
  process.stdout.write(`${json ? JSON.stringify(value, null, 2) : forPeople(value)}\n`);
}

/** Progress and warnings, which stay out of the result. */
export function note(text: string): void {
  process.stderr.write(`${safeText(text)}\n`);
}

export function setExitCode(code: ExitCode): void {
  process.exitCode = code;
}

/** Tells why the command could not run. Only a fault of ours comes with a stack. */
export function reportFailure(error: unknown): void {
  const reason = explainError(error);
  const expected = isSkillgaugeError(reason) || (reason instanceof Error && 'code' in reason);
  note(`Error: ${expected || !(reason instanceof Error) ? messageOf(reason) : reason.stack}`);
  const body = { error: { code: isSkillgaugeError(reason) ? reason.code : 'internal', message: messageOf(reason) } };
  if (json && !reported) report(body, () => '');
  setExitCode(EXIT.couldNotRun);
}

/** Exits once everything written has left the process: a pipe takes large output in its own time. */
export async function exitWhenFlushed(): Promise<never> {
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
  process.exit();
}

const CLEAR_LINE = '\r\x1b[K';

interface ProgressLine {
  /** `text` is called only when it is time for an update. */
  show(text: () => string): void;
  /** Ends the line for good. */
  clear(): void;
}

/** One line that is rewritten on a terminal; elsewhere, a new line now and then. */
export function progressLine(): ProgressLine {
  const { isTTY } = process.stderr;
  const intervalMs = isTTY ? 200 : 5000;
  let shownAt = performance.now();
  return {
    show(text) {
      if (performance.now() - shownAt < intervalMs) return;
      shownAt = performance.now();
      if (isTTY) process.stderr.write(CLEAR_LINE + text());
      else note(text());
    },
    clear() {
      shownAt = Infinity;
      if (isTTY) process.stderr.write(CLEAR_LINE);
    },
  };
}
