import {
  type Connector,
  envOf,
  mapTexts,
  type OAuthSettings,
  type Registry,
  type Skipped,
} from '@/core/connectors/connector';
import { type Lift, liftSecrets } from '@/core/connectors/lift-secrets';
import { referenceTo, replaceReferences } from '@/core/connectors/variables';
import { type JsonObject, withoutEmpty } from '@/core/json';
import { type Client, folderOf, type Setting, type Translator } from './client';
import { forCodex } from './codex';

/** Claude Code fills in only the form with braces. */
function braced(text: string): string {
  return replaceReferences(text, ({ name, fallback }) => referenceTo(name, fallback));
}

function eachBraced(texts: Record<string, string>): Record<string, string> {
  return mapTexts(texts, (_, text) => braced(text));
}

function remote({ url = '', headers = {} }: Connector): JsonObject {
  return { type: 'http', url: braced(url), headers: eachBraced(headers) };
}

/** Claude Code asks for a client's secret itself, and its redirect URL is always `http://localhost:PORT/callback`. */
function claudeOAuth({ client_id, redirect_url, scopes }: OAuthSettings = {}): JsonObject {
  const callbackPort = redirect_url && Number(new URL(redirect_url).port);
  return withoutEmpty({ clientId: client_id, callbackPort, scopes: scopes?.join(' ') });
}

function geminiOAuth({ client_id, client_secret_env, redirect_url, scopes }: OAuthSettings): JsonObject {
  const clientSecret = client_secret_env && referenceTo(client_secret_env);
  return withoutEmpty({ enabled: true, clientId: client_id, clientSecret, redirectUri: redirect_url, scopes });
}

function forClaude(_: string, connector: Connector, setting: Setting): JsonObject | string {
  const loading = connector.load === 'eager' ? { alwaysLoad: true } : {};
  if (connector.command === undefined) return { ...remote(connector), oauth: claudeOAuth(connector.oauth), ...loading };
  const folder = folderOf(connector, setting);
  const elsewhere = folder !== setting.cwd;
  if (elsewhere && !setting.has_shell)
    return `it runs in ${folder}, and Claude Code starts every server in its own folder`;
  const wrapper = elsewhere ? ['sh', '-c', 'cd "$0" && exec "$@"', folder] : [];
  const [command, ...args] = [...wrapper, connector.command, ...(connector.args ?? [])].map(braced);
  return { type: 'stdio', command, args, env: eachBraced(envOf(connector)), ...loading };
}

function forGemini(_: string, connector: Connector, setting: Setting): JsonObject {
  if (connector.command === undefined)
    return { ...remote(connector), oauth: connector.oauth && geminiOAuth(connector.oauth) };
  const [cwd, command, ...args] = [folderOf(connector, setting), connector.command, ...(connector.args ?? [])].map(
    braced,
  );
  return { command, args, cwd, env: eachBraced(envOf(connector)) };
}

const TRANSLATORS: Record<Client, Translator> = { claude: forClaude, codex: forCodex, gemini: forGemini };

export type Servers = Record<string, JsonObject>;

export interface Translation {
  servers: Servers;
  skipped: Skipped[];
}

/** Codex refuses a dot in a server's name, and Claude Code does too. */
export function nameInClient(name: string): string {
  return name.replaceAll('.', '-');
}

/** How a person logs in to a server within the client, which then keeps tokens of its own. */
export function loginInClient(client: Client, name: string): string {
  const key = nameInClient(name);
  return {
    claude: '`/mcp` in Claude Code',
    codex: `\`codex mcp login ${key}\``,
    gemini: `\`/mcp auth ${key}\` in Gemini CLI`,
  }[client];
}

/** The registry in a client's own terms. A secret that the registry has written out goes to `lift`, and no further. */
export function translate(client: Client, registry: Registry, setting: Setting, lift: Lift): Translation {
  const servers: Servers = {};
  const skipped: Skipped[] = [];
  for (const [name, connector] of Object.entries(registry)) {
    const key = nameInClient(name);
    const entry = Object.hasOwn(servers, key)
      ? `another connector goes by ${key} there`
      : TRANSLATORS[client](name, liftSecrets(name, connector, lift), setting);
    if (typeof entry === 'string') skipped.push({ name, reason: entry });
    else servers[key] = withoutEmpty(entry);
  }
  return { servers, skipped };
}
