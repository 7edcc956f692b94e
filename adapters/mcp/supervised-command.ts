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
  // A folder on the PATH that cannot be read gives EACCES for a missing command too.
  const places = command.includes('/') ? [command] : (process.env.PATH ?? '').split(':').map((folder) => folder + '/' + command);
  const isThere = error.code === 'EACCES' && places.some(require('node:fs').existsSync);
  const reason = isThere ? 'may not be run' : /^(ENOENT|EACCES)$/.test(error.code) ? 'was not found' : 'failed: ' + error.message;
  console.error('The command "' + command + '" ' + reason + '.');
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
