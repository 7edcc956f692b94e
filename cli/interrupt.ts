import { once } from 'node:events';
import { whenNpmEnds } from './npm-parent';
import { EXIT } from './output';

/** npm passes on a Ctrl-C that the terminal has already delivered, so an echo is not a second press. */
const ECHO_MS = 1000;

let controller: AbortController | undefined;

/** Aborts on Ctrl-C or a request to terminate, so that the command can wind down. A second one exits at once. */
export function interruptSignal(): AbortSignal {
  if (controller) return controller.signal;
  controller = new AbortController();
  whenNpmEnds(() => controller?.abort());
  let firstAt: number | undefined;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => {
      firstAt ??= performance.now();
      if (performance.now() - firstAt > ECHO_MS) process.exit(EXIT.couldNotRun);
      controller?.abort();
    });
  }
  return controller.signal;
}

export async function untilInterrupted(): Promise<void> {
  const signal = interruptSignal();
  if (!signal.aborted) await once(signal, 'abort');
}
