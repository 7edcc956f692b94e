import { z } from 'zod';
import { isLoopback } from '@/core/loopback';
import { referenceTo, variableName } from './variables';

export const connectorName = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,63}$/, 'a connector is named with up to 64 letters, digits, dots, "-" and "_"');

export const LOADS = ['eager', 'deferred', 'code'] as const;
export type Load = (typeof LOADS)[number];

export function isLoopbackUrl(text: string): boolean {
  const url = URL.parse(text);
  return url?.protocol === 'http:' && isLoopback(url.hostname) && Number(url.port) > 0;
}

const oauthSchema = z
  .strictObject({
    client_id: z.string().min(1).optional().describe('For a server that does not let clients register themselves'),
    client_secret_env: variableName.optional().describe("The variable that holds that client's secret"),
    redirect_url: z
      .string()
      .refine(isLoopbackUrl, 'give an address on this machine with a port, such as http://localhost:8765/callback')
      .optional()
      .describe('The address registered for that client. Default: a free port on 127.0.0.1'),
    scopes: z.array(z.string().min(1)).min(1).optional().describe('Default: those that the server asks for'),
  })
  .refine((oauth) => oauth.client_id !== undefined || oauth.client_secret_env === undefined, {
    path: ['client_secret_env'],
    message: 'a secret needs its "client_id"',
  });

export type OAuthSettings = z.infer<typeof oauthSchema>;

const connectorFields = z.strictObject({
  command: z.string().min(1).optional().describe('The program that speaks MCP over stdio'),
  args: z.array(z.string()).optional(),
  cwd: z.string().min(1).optional().describe('Where the command runs, relative to the file that defines it'),
  env: z
    .union([z.array(variableName), z.record(variableName, z.string())])
    .optional()
    .describe('The only variables that the command gets: a list of names, or names with values'),
  url: z.string().min(1).optional().describe('The address of a server that speaks streamable HTTP'),
  headers: z.record(z.string(), z.string()).optional(),
  oauth: oauthSchema.optional().describe('How `skillgauge mcp login` logs in. Most servers need none of it'),
  load: z
    .enum(LOADS)
    .optional()
    .describe('With deferred, the model searches for its tools. With code, it calls them from JavaScript'),
  per_trial: z.boolean().optional().describe("In a benchmark, it is started for each trial, in that trial's sandbox"),
  description: z.string().optional(),
});

/** An MCP server: a local `command` or a `url`. Its texts may refer to variables. */
export type Connector = z.infer<typeof connectorFields>;

/** A workspace's connectors, by name. */
export type Registry = Readonly<Record<string, Connector>>;

/** Its `env` with each name's text, whichever way it was written. */
export function envOf({ env = {} }: Connector): Record<string, string> {
  return Array.isArray(env) ? Object.fromEntries(env.map((name) => [name, referenceTo(name)])) : env;
}

export function mapTexts(
  texts: Record<string, string>,
  change: (name: string, text: string) => string,
): Record<string, string> {
  return Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, change(name, text)]));
}

/** A server that was left out. */
export interface Skipped {
  name: string;
  reason: string;
}

function checkConnector(connector: Connector, context: z.RefinementCtx): void {
  const local = connector.command !== undefined;
  if (local === (connector.url !== undefined)) {
    context.addIssue({ code: 'custom', message: 'a connector needs either "command" or "url", and not both' });
    return;
  }
  for (const key of local ? (['headers', 'oauth'] as const) : (['args', 'cwd', 'env', 'per_trial'] as const)) {
    if (connector[key] === undefined) continue;
    const message = `"${key}" only applies to a connector with a "${local ? 'url' : 'command'}"; remove it`;
    context.addIssue({ code: 'custom', path: [key], message });
  }
  if (connector.url !== undefined && !/^(https?:\/\/|\$)/i.test(connector.url)) {
    context.addIssue({ code: 'custom', path: ['url'], message: 'start the address with http:// or https://' });
  }
}

export const connectorSchema = connectorFields.superRefine(checkConnector);
