import type { Registry, Skipped } from '@/core/connectors/connector';
import { type Lift, liftSecrets } from '@/core/connectors/lift-secrets';
import { type JsonObject, withoutEmpty } from '@/core/json';
import type { Client, Setting, Translator } from './client';
import { forCodex } from './codex';
import { forClaude, forGemini } from './json-clients';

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
