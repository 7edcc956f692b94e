import { type Connector, envOf, mapTexts, type Registry, type Skipped } from '@/core/connectors/connector';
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

function forClaude(_: string, connector: Connector, setting: Setting): JsonObject | string {
  const loading = connector.load === 'eager' ? { alwaysLoad: true } : {};
  if (connector.command === undefined) return { ...remote(connector), ...loading };
  const folder = folderOf(connector, setting);
  const elsewhere = folder !== setting.cwd;
  if (elsewhere && !setting.has_shell)
    return `it runs in ${folder}, and Claude Code starts every server in its own folder`;
  const wrapper = elsewhere ? ['sh', '-c', 'cd "$0" && exec "$@"', folder] : [];
  const [command, ...args] = [...wrapper, connector.command, ...(connector.args ?? [])].map(braced);
  return { type: 'stdio', command, args, env: eachBraced(envOf(connector)), ...loading };
}

function forGemini(_: string, connector: Connector, setting: Setting): JsonObject {
  if (connector.command === undefined) return remote(connector);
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

/** The registry in a client's own terms. A secret that the registry has written out goes to `lift`, and no further. */
export function translate(client: Client, registry: Registry, setting: Setting, lift: Lift): Translation {
  const servers: Servers = {};
  const skipped: Skipped[] = [];
  for (const [name, connector] of Object.entries(registry)) {
    // Codex refuses a dot in a server's name, and Claude Code does too.
    const key = name.replaceAll('.', '-');
    const entry = Object.hasOwn(servers, key)
      ? `another connector goes by ${key} there`
      : TRANSLATORS[client](name, liftSecrets(name, connector, lift), setting);
    if (typeof entry === 'string') skipped.push({ name, reason: entry });
    else servers[key] = withoutEmpty(entry);
  }
  return { servers, skipped };
}
