import { z } from 'zod';
import { SkillgaugeError } from '@/core/errors';
import { asObject, isObject, type JsonObject, withoutEmpty } from '@/core/json';
import { readJsonc, readToml } from './config-text';
import { type Connector, connectorSchema, envOf, isLoopbackUrl, mapTexts, type Skipped } from './connector';
import { variableFor } from './lift-secrets';
import { referencesIn, referenceTo, variableName } from './variables';

const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const texts = z.record(z.string(), scalar).default({});
const optional = z.string().optional();

/** The keys of all three clients. No key means one thing to one client and another to the next. */
const serverSchema = z.object({
  type: optional,
  command: optional,
  args: z.array(scalar).default([]),
  cwd: optional,
  env: texts.refine(
    (env) => Object.keys(env).every((name) => variableName.safeParse(name).success),
    'one of its names is not a variable',
  ),
  env_vars: z.array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)])).default([]),
  url: optional,
  httpUrl: optional,
  headers: texts,
  http_headers: texts,
  env_http_headers: texts,
  bearer_token: optional,
  bearer_token_env_var: optional,
  oauth: z
    .object({
      clientId: optional,
      clientSecret: optional,
      callbackPort: z.number().optional(),
      redirectUri: z.string().refine(isLoopbackUrl).optional().catch(undefined),
      scopes: z.union([z.array(z.string()), z.string().transform((text) => text.match(/\S+/g) ?? [])]).optional(),
    })
    .catch({}),
  description: optional,
  alwaysLoad: z.boolean().optional(),
  enabled: z.boolean().default(true),
  disabled: z.boolean().default(false),
});

export interface ClientServer {
  name: string;
  connector: Connector;
  /** The client's keys that the registry has no place for. */
  ignored: string[];
}

/** The connector, or why there is none. */
function connectorOf(name: string, entry: unknown): Connector | string {
  const problem = ({ issues: [issue] }: z.ZodError): string =>
    [issue?.path.join('.'), issue?.message].filter(Boolean).join(': ');
  const parsed = serverSchema.safeParse(
    isObject(entry) ? Object.fromEntries(Object.entries(entry).filter(([, value]) => value !== null)) : entry,
  );
  if (!parsed.success) return problem(parsed.error);
  const { type, command, args, cwd, description, httpUrl, url = httpUrl, ...server } = parsed.data;
  if (!server.enabled || server.disabled) return 'it is turned off there';
  const transport = httpUrl ? 'http' : type || (/\/sse\/?(\?|$)/.test(url ?? '') ? 'sse' : 'http');
  if (!/stdio|http/i.test(transport))
    return `it speaks "${transport}", and Skillgauge speaks stdio and streamable HTTP`;

  const bearer = server.bearer_token_env_var ? referenceTo(server.bearer_token_env_var) : server.bearer_token;
  const headers = {
    ...server.headers,
    ...server.http_headers,
    ...mapTexts(server.env_http_headers, (_, variable) => referenceTo(variable)),
    ...(bearer && { Authorization: `Bearer ${bearer}` }),
  };
  const env = { ...envOf({ env: server.env_vars }), ...server.env };
  const { clientId, clientSecret, callbackPort, redirectUri, scopes } = server.oauth;
  const oauth = withoutEmpty({
    client_id: clientId,
    client_secret_env: clientSecret && (referencesIn(clientSecret)[0]?.name ?? variableFor(name, 'client_secret')),
    redirect_url: callbackPort ? `http://localhost:${callbackPort}/callback` : redirectUri,
    scopes,
  });
  const endpoint = command ? { command, args, cwd, env } : { url: httpUrl ?? url, headers, oauth };
  const connector = connectorSchema.safeParse(
    withoutEmpty({ ...endpoint, load: server.alwaysLoad && 'eager', description }),
  );
  return connector.success ? connector.data : problem(connector.error);
}

/** The MCP servers in a config of Claude Code, Codex or Gemini CLI. Secrets are still in them. */
export function readClientConfig(
  text: string,
  file: string,
  workspace: string,
): { servers: ClientServer[]; skipped: Skipped[] } {
  const isToml = /\.toml$/i.test(file) || (!/\.jsonc?$/i.test(file) && !/^\s*[{/]/.test(text));
  const config = asObject(isToml ? readToml(text, file) : readJsonc(text, file));
  const serversOf = (holder: unknown): JsonObject =>
    asObject(asObject(holder).mcpServers ?? asObject(holder).mcp_servers);
  // ~/.claude.json keeps each project's own servers under its folder.
  const { [workspace]: own, ...projects } = asObject(config.projects);
  const entries = { ...serversOf(config), ...serversOf(own) };

  const servers: ClientServer[] = [];
  const skipped = Object.entries(projects).flatMap(([folder, project]) =>
    Object.keys(serversOf(project)).map((name) => ({ name, reason: `it belongs to the project ${folder}` })),
  );
  for (const [given, entry] of Object.entries(entries)) {
    const name = given
      .replace(/[^\w.-]+/g, '-')
      .replace(/^[_.-]+/, '')
      .slice(0, 64);
    const usable = name !== '' && !servers.some((server) => server.name === name);
    const connector = usable ? connectorOf(name, entry) : 'give it a name of its own in Latin letters and digits';
    const ignored = Object.keys(withoutEmpty(asObject(entry))).filter((key) => !(key in serverSchema.shape));
    if (typeof connector === 'string') skipped.push({ name: given, reason: connector });
    else servers.push({ name, connector, ignored });
  }
  if (servers.length + skipped.length > 0) return { servers, skipped };
  throw new SkillgaugeError('invalid', `${file} has no servers under "${isToml ? 'mcp_servers' : 'mcpServers'}".`);
}
