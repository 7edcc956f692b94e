import { isAbsolute } from 'node:path';
import type { Secret } from '@/core/secrets/redact-values';
import { type Connector, envOf, mapTexts } from './connector';
import { type Environment, replaceReferences } from './variables';

export type LocalEndpoint = { command: string; args: string[]; cwd: string; env: Record<string, string> };
export type RemoteEndpoint = { url: string; headers: Record<string, string> };
export type Endpoint = LocalEndpoint | RemoteEndpoint;

export interface ResolvedConnector {
  endpoint: Endpoint;
  /** Values that must not show in anything that the server says. */
  secrets: Secret[];
  /** Variables that it refers to and that are not set. */
  missing: string[];
}

const SECRET_NAME = /key|token|secret|password|authorization|cookie/i;

/** Fills a connector's variables in from `env`. */
export function resolveConnector(connector: Connector, env: Environment): ResolvedConnector {
  const secrets: Secret[] = [];
  const missing = new Set<string>();

  function fill(template: string, onCommandLine: boolean = false): string {
    return replaceReferences(template, ({ name, fallback }) => {
      const value = env[name];
      if (!value && fallback === undefined) missing.add(name);
      // The model must be able to name files in a folder that the server was started on.
      if (value && !(onCommandLine && isAbsolute(value))) secrets.push({ name, value });
      return value || (fallback ?? '');
    });
  }

  function fillEach(templates: Record<string, string>): Record<string, string> {
    return mapTexts(templates, (name, template) => {
      const value = fill(template);
      if (value === template && SECRET_NAME.test(name)) secrets.push({ name, value });
      return value;
    });
  }

  const { command, args = [], cwd = '.', url = '', headers = {} } = connector;
  const endpoint: Endpoint =
    command === undefined
      ? { url: fill(url), headers: fillEach(headers) }
      : {
          command: fill(command, true),
          args: args.map((arg) => fill(arg, true)),
          cwd: fill(cwd, true),
          env: fillEach(envOf(connector)),
        };
  return { endpoint, secrets, missing: [...missing] };
}
