import { type Connector, envOf } from '@/core/connectors/connector';
import { variableFor } from '@/core/connectors/lift-secrets';
import { referencesIn, referenceTo } from '@/core/connectors/variables';
import { isObject, type JsonObject } from '@/core/json';
import { folderOf, type Setting } from './client';

// Codex fills in no variable within a text. It only takes variables' names, under keys of their own.

function soleVariable(text: string): string | undefined {
  const [first] = referencesIn(text);
  return first?.source === text && first.fallback === undefined ? first.name : undefined;
}

function shellWord(text: string): string {
  const escaped = (literal: string): string => literal.replace(/["$`\\]/g, '\\$&');
  let word = '';
  let rest = text;
  for (const { name, fallback, source } of referencesIn(text)) {
    const at = rest.indexOf(source);
    word += escaped(rest.slice(0, at)) + referenceTo(name, fallback && escaped(fallback));
    rest = rest.slice(at + source.length);
  }
  return `"${word}${escaped(rest)}"`;
}

function local(connector: Connector, setting: Setting): JsonObject | string {
  const { command = '', args = [] } = connector;
  const cwd = folderOf(connector, setting);
  const variables = Object.entries(envOf(connector));
  const env = Object.fromEntries(variables.filter(([, text]) => referencesIn(text).length === 0));
  const composed = variables.filter(([name, text]) => !(name in env) && soleVariable(text) !== name);
  const inLine = [cwd, command, ...args].flatMap(referencesIn);
  const env_vars = [
    ...new Set([...inLine, ...variables.flatMap(([, text]) => referencesIn(text))].map(({ name }) => name)),
  ];
  if (inLine.length + composed.length === 0) return { command, args, cwd, env, env_vars };
  if (!setting.has_shell)
    return 'Codex can only pass a variable on under its own name, and there is no shell to do more';
  const assignments = composed.map(([name, text]) => `${name}=${shellWord(text)}`);
  const script = ['cd', shellWord(cwd), '&&', ...assignments, 'exec', ...[command, ...args].map(shellWord)].join(' ');
  return { command: 'sh', args: ['-c', script], env, env_vars };
}

function remote(server: string, { url = '', headers = {} }: Connector, { carry }: Setting): JsonObject | string {
  if (referencesIn(url).length > 0)
    return 'its url holds a variable or a secret, which Codex could only be given written out';
  const entry = { url, http_headers: {} as JsonObject, env_http_headers: {} as JsonObject };
  let bearer: string | undefined;
  for (const [name, text] of Object.entries(headers)) {
    const token = /^authorization$/i.test(name) && /^Bearer /i.test(text) && soleVariable(text.slice('Bearer '.length));
    if (token) bearer = token;
    else if (referencesIn(text).length === 0) entry.http_headers[name] = text;
    else {
      const variable = soleVariable(text) ?? carry?.(variableFor(server, name), text);
      if (!variable) return `Codex cannot build the header ${name} from parts; put its whole value in one variable`;
      entry.env_http_headers[name] = variable;
    }
  }
  return { ...entry, bearer_token_env_var: bearer };
}

export function forCodex(name: string, connector: Connector, setting: Setting): JsonObject | string {
  return connector.command === undefined ? remote(name, connector, setting) : local(connector, setting);
}

/** A value on one line of TOML, as `-c` takes it. */
export function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(', ')}]`;
  if (!isObject(value)) return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
  return `{ ${tomlPairs(value).join(', ')} }`;
}

export function tomlPairs(table: JsonObject): string[] {
  return Object.entries(table).map(
    ([key, value]) => `${/^[\w-]+$/.test(key) ? key : inlineToml(key)} = ${inlineToml(value)}`,
  );
}
