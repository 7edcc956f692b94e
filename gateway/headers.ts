import { isUtf8 } from 'node:buffer';
import type { IncomingHttpHeaders } from 'node:http';
import type { Labels } from '@/core/gateway/relayed-call';

const OWN_PREFIX = 'x-skillgauge-';

/** These describe one connection, not the message (RFC 9110, 7.6.1). */
const HOP_BY_HOP = new Set([
  'connection',
  'keep-alive',
  'proxy-authenticate',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'transfer-encoding',
  'upgrade',
]);

/** In order of precedence: Claude Code's, opencode's, and Codex's two. */
const SESSION_HEADERS = ['x-claude-code-session-id', 'x-opencode-session-id', 'session-id', 'session_id'];
const PARENT_HEADERS = ['x-opencode-parent-session-id', 'x-codex-parent-thread-id'];
const CREDENTIAL_HEADER = /auth|key|token|secret|cookie/;
const SHORTEST_CREDENTIAL = 8;
const NON_ASCII = /[\x80-\xff]/;

/** A flat list of names and values, with their order, case and repeats kept. */
function endToEnd(raw: string[], connection: unknown, isLeftOut?: (name: string) => boolean): string[] {
  const named =
    connection === undefined
      ? []
      : String(connection)
          .toLowerCase()
          .split(/\s*,\s*/);
  const kept: string[] = [];
  for (let index = 0; index < raw.length; index += 2) {
    const name = raw[index] as string;
    const lower = name.toLowerCase();
    if (!HOP_BY_HOP.has(lower) && !named.includes(lower) && !isLeftOut?.(lower))
      kept.push(name, raw[index + 1] as string);
  }
  return kept;
}

/** Node has already answered `expect: 100-continue`. */
function isForGateway(name: string): boolean {
  return name === 'host' || name === 'expect' || name.startsWith(OWN_PREFIX);
}

export function requestHeaders(raw: string[], parsed: IncomingHttpHeaders): string[] {
  return endToEnd(raw, parsed.connection, isForGateway);
}

export function responseHeaders(raw: Buffer[], parsed: IncomingHttpHeaders): string[] {
  return endToEnd(
    raw.map((part) => part.toString('latin1')),
    parsed.connection,
  );
}

/** Node reads header bytes as Latin-1, which is what `fetch` sends; most other clients send UTF-8. */
function textOf(value: string | string[] | undefined): string | undefined {
  if (typeof value !== 'string' || value === '') return undefined;
  if (!NON_ASCII.test(value)) return value;
  const bytes = Buffer.from(value, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : value;
}

export function gatewayKeyOf(headers: IncomingHttpHeaders): string | undefined {
  return textOf(headers[`${OWN_PREFIX}key`]);
}

/** The session of a coding client's call, and the sub-agent that makes it, if any. */
function conversationOf(headers: IncomingHttpHeaders): Pick<Labels, 'session' | 'agent'> {
  const first = (...names: string[]): string | undefined => textOf(headers[names.find((name) => headers[name]) ?? '']);
  const [session, parent] = [first(...SESSION_HEADERS), first(...PARENT_HEADERS)];
  if (!parent && !headers['x-openai-subagent']) return { session, agent: first('x-claude-code-agent-id') };
  // A sub-agent of opencode, or of an older Codex, has a session of its own.
  const agent = first('thread-id') ?? session;
  return { session: agent === session ? (parent ?? session) : session, agent };
}

export function labelsOf(headers: IncomingHttpHeaders, ofKey: Labels = {}): Labels {
  const { session, agent } = conversationOf(headers);
  return {
    team: ofKey.team ?? textOf(headers['x-skillgauge-team']),
    project: textOf(headers['x-skillgauge-project']),
    user: ofKey.user ?? textOf(headers['x-skillgauge-user']),
    session: textOf(headers['x-skillgauge-session']) ?? session,
    agent,
  };
}

/** The secrets that a request carries in its headers and query, without schemes such as `Bearer`. */
export function credentialsOf(headers: IncomingHttpHeaders, path: string): string[] {
  const query = new URLSearchParams(path.split('?')[1]);
  return [...Object.entries(headers), ...query]
    .filter(([name]) => CREDENTIAL_HEADER.test(name))
    .map(([, value]) => String(value).replace(/^\w+ +/, ''))
    .filter((value) => value.length >= SHORTEST_CREDENTIAL);
}
