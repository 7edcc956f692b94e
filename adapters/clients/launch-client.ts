import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { isatty } from 'node:tty';
import { writePrivately } from '@/adapters/files/config-file';
import type { Client } from '@/core/connectors/clients/client';
import { inlineToml } from '@/core/connectors/clients/codex';
import type { Servers } from '@/core/connectors/clients/translate';
import type { Skipped } from '@/core/connectors/connector';
import type { ClientRoute } from './client-route';
import { makeGeminiHome } from './gemini-home';

interface Launch {
  gateway: string;
  route: ClientRoute;
  /** The gateway's own headers. One may be a key, so they travel in variables. */
  headers: Record<string, string>;
  servers: Servers;
  /** The user's own arguments. */
  args: string[];
}

interface PreparedClient {
  /** What goes before the user's arguments. */
  args: string[];
  env: Record<string, string>;
  skipped?: Skipped[];
  /** Removes the temporary files. */
  cleanUp?(): void;
}

function withHeaders(variable: string, separator: string, headers: Launch['headers']): Record<string, string> {
  const added = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  return added.length === 0 ? {} : { [variable]: [process.env[variable], ...added].filter(Boolean).join(separator) };
}

function claude({ gateway, route, headers, servers, args: [first = '-'] }: Launch): PreparedClient {
  const env = {
    [route.url_variable]: `${gateway}/${route.provider}`,
    // Any base URL but Anthropic's turns tool search off, and every tool's schema would be sent with every call.
    ...(route.provider === 'anthropic' && { ENABLE_TOOL_SEARCH: process.env.ENABLE_TOOL_SEARCH || 'true' }),
    ...withHeaders('ANTHROPIC_CUSTOM_HEADERS', '\n', headers),
  };
  if (Object.keys(servers).length === 0) return { args: [], env };
  const folder = mkdtempSync(join(tmpdir(), 'skillgauge-launch-'));
  const file = join(folder, 'mcp.json');
  writePrivately(file, JSON.stringify({ mcpServers: servers }, null, 2));
  // The option takes several files, so a prompt after it would be read as one. Joined by "=", it takes just one.
  const args = first.startsWith('-') ? ['--mcp-config', file] : [`--mcp-config=${file}`];
  return { args, env, cleanUp: () => rmSync(folder, { recursive: true, force: true }) };
}

function codex({ gateway, headers, servers }: Launch): PreparedClient {
  const carried = Object.entries(headers).map(([name, value], index) => [name, `SKILLGAUGE_HEADER_${index}`, value]);
  const provider = {
    name: 'Skillgauge',
    base_url: `${gateway}/v1`,
    env_key: 'OPENAI_API_KEY',
    wire_api: 'responses',
    env_http_headers: Object.fromEntries(carried),
  };
  const overrides = [
    ['model_provider', 'skillgauge'],
    ['model_providers.skillgauge', provider],
    ...Object.entries(servers).map(([name, entry]) => [`mcp_servers.${name}`, entry]),
  ];
  return {
    args: overrides.flatMap(([key, value]) => ['-c', `${key}=${inlineToml(value)}`]),
    env: Object.fromEntries(carried.map(([, variable, value]) => [variable, value])),
  };
}

function gemini({ gateway, headers, servers }: Launch): PreparedClient {
  const { home, skipped, cleanUp } = makeGeminiHome(servers);
  const env = {
    GEMINI_CLI_HOME: home,
    GOOGLE_GEMINI_BASE_URL: `${gateway}/gemini`,
    ...withHeaders('GEMINI_CLI_CUSTOM_HEADERS', ', ', headers),
  };
  return { args: [], env, skipped, cleanUp };
}

/** Points a client at the gateway and hands it the servers, each in the way that the client takes them. */
export function prepareClient(client: Client, launch: Launch): PreparedClient {
  return { claude, codex, gemini }[client](launch);
}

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
