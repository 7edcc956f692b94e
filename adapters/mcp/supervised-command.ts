/**
 * The SDK stops only the process that it started, and only while Skillgauge lives. A server behind `npx`, or one that
 * outlasts its input, would be left running. This script gives the server a process group of its own, and ends the
 * whole group once its input closes, which happens even if Skillgauge is killed outright.
 */
const SUPERVISOR = `
const [command, ...args] = process.argv.slice(1);
const server = require('node:child_process').spawn(command, args, { detached: true, stdio: ['pipe', 1, 2] });
const signalGroup = (signal) => {
  try { process.kill(-server.pid, signal); } catch {}
};
const stop = () => {
  server.stdin.end();
  setTimeout(signalGroup, 500, 'SIGTERM');
  setTimeout(signalGroup, 1500, 'SIGKILL');
};
server.on('error', (error) => {
  console.error(error.code === 'ENOENT' ? 'The command "' + command + '" was not found.' : error.message);
  process.exit(127);
});
server.on('exit', (code) => {
  signalGroup('SIGKILL');
  process.exit(code ?? 1);
});
server.stdin.on('error', () => {});
process.stdin.on('end', stop).on('error', stop).pipe(server.stdin);
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
`;

/** Windows has no process groups, so there the command is started as it is. */
export function supervisedCommand(command: string, args: string[]): { command: string; args: string[] } {
  if (process.platform === 'win32') return { command, args };
  return { command: process.execPath, args: ['-e', SUPERVISOR, '--', command, ...args] };
}
