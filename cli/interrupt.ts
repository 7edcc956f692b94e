import { once } from 'node:events';
import { EXIT } from './output';

/** npm passes on a Ctrl-C that the terminal has already delivered, so an echo is not a second press. */
const ECHO_MS = 1000;

let controller: AbortController | undefined;

/** Under `npm start` the process that people see and kill is npm, which cannot pass a kill -9 on. */
function stopWithNpm(): void {
  const { npm_package_name, npm_lifecycle_event = '' } = process.env;
  if (npm_package_name !== 'skillgauge' || !['start', 'demo'].includes(npm_lifecycle_event)) return;
  const parent = process.ppid;
  setInterval(() => process.ppid !== parent && controller?.abort(), 500).unref();
}

/** Aborts on Ctrl-C or a request to terminate, so that the command can wind down. A second one exits at once. */
export function interruptSignal(): AbortSignal {
  if (controller) return controller.signal;
  controller = new AbortController();
  stopWithNpm();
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
