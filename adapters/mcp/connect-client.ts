import { existsSync } from 'node:fs';
import { STATUS_CODES } from 'node:http';
import { resolve } from 'node:path';
import {
  Client,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { LocalServer } from '@/adapters/sandbox/open-sandbox';
import type { Endpoint, LocalEndpoint, RemoteEndpoint } from '@/core/connectors/resolve-connector';
import { isSkillgaugeError, messageOf, systemCode } from '@/core/errors';
import { asObject, asText, tryParseJson } from '@/core/json';
import { LIMITS } from '@/core/limits';
import type { Redact } from '@/core/secrets/redact-values';
import manifest from '@/package.json';
import { type LoginFetch, loginFetch } from './login-fetch';

/**
 * The SDK stops only the process that it started, and only while Skillgauge lives. A server behind `npx`, or one that
 * outlasts its input, would be left running. This script gives the server a process group of its own, and ends the
 * whole group once its input closes, which happens even if Skillgauge is killed outright. The SDK does not tell a
 * server's exit code, so the script adds that to what the server wrote.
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
  if (code !== null) console.error('\\nexit code ' + code);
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
/** A server that has just refused `initialize` is up, so its next answer needs no time for starting. */
const DISCOVER_TIMEOUT_MS = 5000;
/** A key that is no longer good, a session that the server has forgotten, and a proxy with nothing behind it. */
const OUTAGE_STATUSES = [401, 404, 502, 503];

export interface Connection {
  client: Client;
  /** An error in words, with the last of what a local server wrote to stderr. Not yet redacted. */
  explain(error: unknown): Promise<string>;
  /** Hides the tokens of its login. */
  redact: Redact;
  close(): Promise<void>;
}

/** A server to start or call, where `folder` is what a command's `cwd` is relative to, or one running in a sandbox. */
export type ServerPlace = { endpoint: Endpoint } & ({ folder: string } | { server: LocalServer });

/** A way to one server, on which several clients may try in turn. */
interface Channel {
  /** A transport for the next client. */
  transport(): Transport;
  /** What a local server last wrote to stderr. */
  stderr(): Promise<string> | string;
  redact?: Redact;
  close(): Promise<void>;
}

/** A client closes its transport when a handshake fails. Closing one of these leaves the server running for the next. */
function sharedTransport(wire: Transport): () => Transport {
  let started: Promise<void> | undefined;
  return () => {
    const transport: Transport = {
      start: () => (started ??= wire.start()),
      send: (message) => wire.send(message),
      close: async () => transport.onclose?.(),
    };
    wire.onmessage = (message) => transport.onmessage?.(message);
    wire.onclose = () => transport.onclose?.();
    return transport;
  };
}

function processChannel(endpoint: LocalEndpoint, folder: string): Channel {
  const cwd = resolve(folder, endpoint.cwd);
  if (!existsSync(cwd)) throw new Error(`its folder ${cwd} does not exist`);
  const wire = new StdioClientTransport({
    ...supervisedCommand(endpoint.command, endpoint.args),
    cwd,
    env: endpoint.env,
    stderr: 'pipe',
    maxBufferSize: LIMITS.documentBytes,
  });
  let stderr = '';
  // Also keeps the pipe drained, without which a talkative server would block.
  wire.stderr?.on('data', (chunk: Buffer) => {
    stderr = (stderr + chunk.toString()).slice(-STDERR_KEPT);
  });
  return { transport: sharedTransport(wire), stderr: () => stderr, close: () => wire.close() };
}

/** The SDK's transport for servers is lines of JSON on any two streams, which serves a client as well. */
async function sandboxChannel({ input, output, errors }: LocalServer): Promise<Channel> {
  const { StdioServerTransport } = await import('@modelcontextprotocol/server/stdio');
  const wire = new StdioServerTransport(output, input, { maxBufferSize: LIMITS.documentBytes });
  return { transport: sharedTransport(wire), stderr: () => errors().catch(() => ''), close: () => wire.close() };
}

function httpChannel({ url, headers }: RemoteEndpoint, login: LoginFetch): Channel {
  let latest: StreamableHTTPClientTransport | undefined;
  return {
    transport() {
      latest = new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers }, fetch: login.fetch });
      return latest;
    },
    stderr: () => '',
    redact: login.redact,
    async close() {
      // Closing aborts the request, so a server that does not answer it cannot hold up the command.
      const timer = setTimeout(() => void latest?.close(), TERMINATE_TIMEOUT_MS);
      await Promise.allSettled([latest?.terminateSession()]);
      clearTimeout(timer);
      await latest?.close();
      await login.settle();
    },
  };
}

/** Whether the server answered, and may have objected to no more than the protocol's version. */
function isRefusal(error: unknown): boolean {
  if (error instanceof SdkHttpError) return ![401, 403, 429].includes(error.status);
  return !(error instanceof SdkError || error instanceof TypeError || isSkillgaugeError(error));
}

/**
 * Opens with `initialize`, and tries the 2026-07-28 protocol if the server refuses it, as that protocol says a server
 * without the request does. The SDK's own order is the reverse: it starts every local server twice, and waits out its
 * whole time limit for an older one that ignores requests which it does not know, which is allowed.
 */
async function negotiate(channel: Channel, timeout: number): Promise<Client> {
  async function connect(mode: 'legacy' | 'auto'): Promise<Client> {
    const versionNegotiation = { mode, probe: { timeoutMs: DISCOVER_TIMEOUT_MS } };
    const client = new Client({ name: 'skillgauge', version: manifest.version }, { versionNegotiation });
    await client.connect(channel.transport(), { timeout });
    return client;
  }
  return connect('legacy').catch(async (refusal: unknown) => {
    if (!isRefusal(refusal)) throw refusal;
    return connect('auto').catch((error: unknown) => {
      // The SDK wraps what is thrown during its first request, such as the need for a login.
      if (error instanceof SdkError && isSkillgaugeError(error.cause)) throw error.cause;
      const inconclusive = [SdkErrorCode.EraNegotiationFailed, SdkErrorCode.RequestTimeout];
      throw error instanceof SdkError && inconclusive.includes(error.code) ? refusal : error;
    });
  });
}

/** Whether a request failed for want of a login or a connection. A missing scope is an answer to what was asked. */
export function isOutage(error: unknown): boolean {
  if (isSkillgaugeError(error)) return error.code === 'unavailable';
  if (error instanceof SdkHttpError) return OUTAGE_STATUSES.includes(error.status);
  return error instanceof TypeError && error.cause !== undefined;
}

/** What went wrong with a request to a server, with its HTTP status if it gave one. Not yet redacted. */
export function describeFailure(error: unknown): string {
  if (error instanceof SdkHttpError) {
    const body = String(error.data.text ?? '').trim();
    const said = asText(asObject(asObject(tryParseJson(body)).error).message) ?? (body.startsWith('<') ? '' : body);
    const detail = error.status < 400 ? error.message : said;
    return (
      `the server answered HTTP ${error.status} ${STATUS_CODES[error.status] ?? ''}`.trim() + (detail && `: ${detail}`)
    );
  }
  if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout)
    return 'the server did not answer in time';
  if (!(error instanceof Error) || error.cause === undefined) return messageOf(error);
  const cause = messageOf(error.cause) || systemCode(error.cause);
  return `${error instanceof TypeError ? 'the server could not be reached' : error.message} (${cause})`;
}

function describe(error: unknown, stderr: string, isClosed: boolean = false): string {
  const [, output = '', code] = /^(.*?)(?:\nexit code (\w+)\n)?$/s.exec(stderr) ?? [];
  const hasEnded = isClosed || (error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed);
  const failure = hasEnded ? `the server ended${code ? ` with exit code ${code}` : ''}` : describeFailure(error);
  // The frames of a stack trace would crowd out the message.
  const said = output.replace(/^[ \t]+at .*\n?/gm, '').trim();
  return failure + (said && `. It wrote: ${said}`);
}

export async function connectClient(name: string, place: ServerPlace, timeout: number): Promise<Connection> {
  const { endpoint } = place;
  let channel: Channel;
  if ('server' in place) channel = await sandboxChannel(place.server);
  else
    channel =
      'url' in endpoint ? httpChannel(endpoint, loginFetch(name, endpoint)) : processChannel(endpoint, place.folder);
  const { redact = (text: string): string => text } = channel;
  const client = await negotiate(channel, timeout).catch(async (error: unknown) => {
    await channel.close();
    throw new Error(redact(describe(error, await channel.stderr())));
  });
  return {
    client,
    redact,
    explain: async (error) =>
      redact(client.transport === undefined ? describe(error, await channel.stderr(), true) : describe(error, '')),
    async close() {
      await channel.close();
      await client.close();
    },
  };
}
