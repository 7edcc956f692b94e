import { readFileSync } from 'node:fs';

/** The process that started us, looking past the shell that npm puts in between on Linux. */
function starter(): number {
  try {
    return Number(readFileSync(`/proc/${process.ppid}/stat`, 'utf8').match(/\(sh\) \S (\d+)/)?.[1] ?? process.ppid);
  } catch {
    return process.ppid;
  }
}

/** Under `npm start` the process that people see and kill is npm, which cannot pass a kill -9 on. */
export function whenNpmEnds(stop: () => void): void {
  const { npm_package_name, npm_lifecycle_event = '' } = process.env;
  if (npm_package_name !== 'skillgauge' || !['start', 'demo'].includes(npm_lifecycle_event)) return;
  const npm = starter();
  setInterval(() => starter() !== npm && stop(), 500).unref();
}
