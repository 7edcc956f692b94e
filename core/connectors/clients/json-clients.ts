import { type Connector, envOf, mapTexts } from '@/core/connectors/connector';
import { isMeantForUs, referenceTo, replaceVariables } from '@/core/connectors/variables';
import type { JsonObject } from '@/core/json';
import { folderOf, type Setting } from './client';

/** Claude Code fills in only the form with braces. */
function braced(text: string): string {
  return replaceVariables(text, (found) =>
    isMeantForUs(found) ? referenceTo(found.name, found.fallback) : found.source,
  );
}

function eachBraced(texts: Record<string, string>): Record<string, string> {
  return mapTexts(texts, (_, text) => braced(text));
}

function remote({ url = '', headers = {} }: Connector): JsonObject {
  return { type: 'http', url: braced(url), headers: eachBraced(headers) };
}

export function forClaude(_: string, connector: Connector, setting: Setting): JsonObject | string {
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

export function forGemini(_: string, connector: Connector, setting: Setting): JsonObject {
  if (connector.command === undefined) return remote(connector);
  const [cwd, command, ...args] = [folderOf(connector, setting), connector.command, ...(connector.args ?? [])].map(
    braced,
  );
  return { command, args, cwd, env: eachBraced(envOf(connector)) };
}
