import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { outboundFetch } from '@/adapters/outbound';
import type { LocalServer } from '@/adapters/sandbox/open-sandbox';
import type { Endpoint } from '@/core/connectors/resolve-connector';
import { messageOf } from '@/core/errors';
import { LIMITS } from '@/core/limits';
import manifest from '@/package.json';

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

const STDERR_KEPT = 20_000;
const TERMINATE_TIMEOUT_MS = 2000;

export interface Connection {
  client: Client;
  /** An error in words, with the last of what a local server wrote to stderr. Not yet redacted. */
  explain(error: unknown): string;
  close(): Promise<void>;
}

/** A server to start or call, where `folder` is what a command's `cwd` is relative to, or one running in a sandbox. */
export type ServerPlace = { endpoint: Endpoint } & ({ folder: string } | { server: LocalServer });

/** The SDK's transport for servers is lines of JSON on any two streams, which serves a client as well. */
function streamTransport({ input, output }: LocalServer): StdioServerTransport {
  const transport = new StdioServerTransport(output, input, { maxBufferSize: LIMITS.documentBytes });
  output.on('close', () => void transport.close());
  return transport;
}

export async function connectClient(place: ServerPlace, timeout: number): Promise<Connection> {
  const transport = 'server' in place ? streamTransport(place.server) : createTransport(place.endpoint, place.folder);
  const client = new Client({ name: 'skillgauge', version: manifest.version });
  let stderr = '';
  if (transport instanceof StdioClientTransport) {
    // Also keeps the pipe drained, without which a talkative server would block.
    transport.stderr?.on('data', (chunk: Buffer) => {
      stderr = (stderr + chunk.toString()).slice(-STDERR_KEPT);
    });
  }

  function explain(error: unknown): string {
    const cause = error instanceof Error && error.cause !== undefined ? ` (${messageOf(error.cause)})` : '';
    const output = client.transport === undefined && stderr.trim() !== '' ? `. It wrote: ${stderr.trim()}` : '';
    return messageOf(error) + cause + output;
  }

  async function close(): Promise<void> {
    if (transport instanceof StreamableHTTPClientTransport) {
      // Closing aborts the request, so a server that does not answer it cannot hold up the command.
      const timer = setTimeout(() => void client.close(), TERMINATE_TIMEOUT_MS);
      await Promise.allSettled([transport.terminateSession()]);
      clearTimeout(timer);
    }
    await client.close();
  }

  try {
    await client.connect(transport, { timeout });
  } catch (error) {
    await close();
    if ('server' in place) stderr = await place.server.errors().catch(() => '');
    throw new Error(explain(error));
  }
  return { client, explain, close };
}

function createTransport(endpoint: Endpoint, folder: string): StdioClientTransport | StreamableHTTPClientTransport {
  if ('url' in endpoint) {
    return new StreamableHTTPClientTransport(new URL(endpoint.url), {
      requestInit: { headers: endpoint.headers },
      fetch: outboundFetch,
    });
  }
  const cwd = resolve(folder, endpoint.cwd);
  if (!existsSync(cwd)) throw new Error(`its folder ${cwd} does not exist`);
  return new StdioClientTransport({
    ...supervisedCommand(endpoint.command, endpoint.args),
    cwd,
    env: endpoint.env,
    stderr: 'pipe',
    maxBufferSize: LIMITS.documentBytes,
  });
}
