import { note } from './output';

const CLEAR_LINE = '\r\x1b[K';

export interface ProgressLine {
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
