import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { EXIT } from './output';

/** The process that started us, looking past the shell that npm puts in between on Linux. */
function launcherPid(): number {
  try {
    return Number(readFileSync(`/proc/${process.ppid}/stat`, 'utf8').match(/\(sh\) \S (\d+)/)?.[1] ?? process.ppid);
  } catch {
    return process.ppid;
  }
}

/** Under `npm start` the process that people see and kill is npm, which cannot pass a kill -9 on. */
function whenNpmEnds(stop: () => void): void {
  const { npm_package_name, npm_lifecycle_event = '' } = process.env;
  if (npm_package_name !== 'skillgauge' || !['start', 'demo'].includes(npm_lifecycle_event)) return;
  const npm = launcherPid();
  setInterval(() => launcherPid() !== npm && stop(), 500).unref();
}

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
