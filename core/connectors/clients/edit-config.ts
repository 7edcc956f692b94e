import { isDeepStrictEqual } from 'node:util';
import { applyEdits, modify } from 'jsonc-parser';
import { readJsonc, readToml } from '@/core/connectors/config-text';
import { SkillgaugeError } from '@/core/errors';
import { asObject, isObject, type JsonObject } from '@/core/json';
import type { Client } from './client';
import { tomlPairs } from './codex';
import type { Servers } from './translate';

const TABLE_START = /^(?=[ \t]*\[)/m;
const SERVER_TABLE = /^\s*\[\s*mcp_servers\s*\.\s*["']?([\w-]+)["']?\s*[.\]]/;

/** Sets one key. Comments and every other key stay. */
export function setInJsonc(text: string, path: string[], value: unknown): string {
  const formattingOptions = { insertSpaces: !/^\t/m.test(text), tabSize: /^ +/m.exec(text)?.[0].length ?? 2 };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}

export function readConfig(client: Client, text: string, file: string): JsonObject {
  const config = client === 'codex' ? readToml(text, file) : (readJsonc(text, file) ?? {});
  if (isObject(config) && isObject(config.mcpServers ?? {}) && config.mcpServers !== null) return config;
  throw new SkillgaugeError('invalid', `${file} should hold an object, with the servers by name under "mcpServers".`);
}

export function serversIn(client: Client, config: JsonObject): JsonObject {
  return asObject(client === 'codex' ? config.mcp_servers : config.mcpServers);
}

function withTomlServers(text: string, file: string, servers: Servers): string {
  const kept = text.split(TABLE_START).map((table) => {
    const isReplaced = Object.hasOwn(servers, SERVER_TABLE.exec(table)?.[1] ?? '');
    return isReplaced ? (table.match(/^#.*\r?\n/gm) ?? []).join('') : table;
  });
  const tables = Object.entries(servers).map(([name, entry]) =>
    [`[mcp_servers.${name}]`, ...tomlPairs(entry)].join('\n'),
  );
  const edited = `${[kept.join('').trimEnd(), ...tables].filter(Boolean).join('\n\n')}\n`;
  // Tables were told apart by their lines alone, so the result is checked against what a parser makes of both texts.
  const before = readToml(text, file);
  const wanted = structuredClone({ ...before, mcp_servers: { ...serversIn('codex', before), ...servers } });
  try {
    if (isDeepStrictEqual(structuredClone({ mcp_servers: {}, ...readToml(edited, file) }), wanted)) return edited;
  } catch {
    // The advice below covers this too.
  }
  throw new SkillgaugeError(
    'invalid',
    `${file} cannot be edited safely. Give each server its own [mcp_servers.NAME] table.`,
  );
}

/** A client's config with these servers set. */
export function withServers(client: Client, text: string, file: string, servers: Servers): string {
  if (client === 'codex') return withTomlServers(text, file, servers);
  if (text.trim() === '') return `${JSON.stringify({ mcpServers: servers }, null, 2)}\n`;
  return Object.entries(servers).reduce((all, [name, entry]) => setInJsonc(all, ['mcpServers', name], entry), text);
}
