import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { isatty } from 'node:tty';

/** Hands the terminal to a program, and resolves with its exit code as a shell would give it. */
export async function runClient(command: string, args: string[], env: Record<string, string>): Promise<number> {
  const child = spawn(command, args, { stdio: 'inherit', env: { ...process.env, ...env } });
  const passOn = (signal: NodeJS.Signals): void => {
    // A terminal sends Ctrl-C to the client itself, where it may mean no more than "stop this answer".
    if (signal !== 'SIGINT' || !isatty(0)) child.kill(signal);
  };
  // The listeners stay, so that a late signal cannot cut short the clean-up that follows.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, passOn);
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  return code ?? 128 + constants.signals[signal];
}
