import { spawn } from 'node:child_process';

/**
 * Has `skillgauge ARGS` run if this process is killed outright, and returns how to call that off. A shell waits on a
 * pipe that only this process holds: a line calls it off, and the pipe's end sets it going.
 */
export function ifKilled(args: string[]): () => void {
  const cli = [process.execPath, ...process.execArgv, ...process.argv.slice(1, 2)];
  const watcher = spawn('/bin/sh', ['-c', 'read -r _ || exec "$@"', 'sh', ...cli, ...args], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // Where there is no such shell, the next launch cleans up.
  for (const emitter of [watcher, watcher.stdin]) emitter.on('error', () => {});
  watcher.unref();
  return () => void watcher.stdin.end('\n');
}
