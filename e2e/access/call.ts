import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { packagePath } from '@/adapters/package-files';
import { actionName, pathOf } from './find-entries';
import type { Input } from './rules';

/** `invalid` is a complaint about the input, which only somebody who was let in can get. */
export type Outcome = 'ok' | 'unauthenticated' | 'sent to sign in' | 'refused' | 'invalid' | 'fault';

export interface Answer {
  outcome: Outcome;
  /** Its headers and its body. */
  text: string;
  body: string;
}

interface BuiltAction {
  filename: string;
  exportedName: string;
  workers: Record<string, unknown>;
}

const REFUSAL = /may not|^Only an? |^There is no |^No key has|^This link has been used/;
const REFUSING_PAGE = />(This page is for admins|These runs cannot be compared|You may not make changes)/;

const { encodeReply } = createRequire(import.meta.url)('next/dist/compiled/react-server-dom-turbopack/client.edge') as {
  encodeReply(values: unknown): Promise<string | FormData>;
};

/** The build's server actions, each with its id and a page that takes it. */
export function builtActions(): Map<string, { id: string; page: string }> {
  const manifest = readFileSync(packagePath('.next/server/server-reference-manifest.json'), 'utf8');
  return new Map(
    Object.entries<BuiltAction>(JSON.parse(manifest).node).map(([id, { filename, exportedName, workers }]) => {
      const pages = Object.keys(workers).map(pathOf);
      return [
        actionName(filename, exportedName),
        { id, page: pages.find((page) => !page.includes('[')) ?? pages[0] ?? '/' },
      ];
    }),
  );
}

/** The path with its segments filled in, and what is left of the input. */
export function fillPath(path: string, input: Input): [string, Record<string, unknown>] {
  const rest: Record<string, unknown> = { ...input };
  const filled = path.replace(/\[+(?:\.\.\.)?(\w+)\]+/g, (_, name: string) => {
    const value = encodeURIComponent(String(rest[name] ?? 'none'));
    delete rest[name];
    return value;
  });
  return [filled, rest];
}

function outcomeOf({ status, headers }: Response, body: string, isAction: boolean): Outcome {
  if ((headers.get('location') ?? headers.get('x-action-redirect'))?.startsWith('/sign-in')) return 'sent to sign in';
  if (status >= 500) return 'fault';
  if (isAction && headers.has('x-action-redirect')) return 'ok';
  if (isAction) {
    const [result, error] = /^\w+:\{(?:"value"|"error":"(.*))/m.exec(body) ?? [];
    if (error === undefined) return result ? 'ok' : 'fault';
    return REFUSAL.test(error) ? 'refused' : 'invalid';
  }
  if (status === 401) return 'unauthenticated';
  if (status === 403 || status === 404 || REFUSING_PAGE.test(body)) return 'refused';
  return status < 400 ? 'ok' : 'invalid';
}

async function requestFor(entry: string, input: Input): Promise<[string, RequestInit]> {
  const [kind = '', path = ''] = entry.split(' ');
  if (kind === 'action') {
    const { id = '', page = '' } = builtActions().get(entry) ?? {};
    return [fillPath(page, {})[0], { method: 'POST', headers: { 'next-action': id }, body: await encodeReply(input) }];
  }
  const [filled, rest] = fillPath(path, input);
  const { query, ...body } = kind === 'page' || kind === 'GET' ? { query: rest } : rest;
  const address = `${filled}?${new URLSearchParams(query as Record<string, string>)}`;
  return [address, kind === 'page' || kind === 'GET' ? {} : { method: kind, body: JSON.stringify(body) }];
}

/** Calls an entry over HTTP as the dashboard's own pages would, unless `headers` say otherwise. */
export async function call(url: string, entry: string, input: Input, headers: Record<string, string>): Promise<Answer> {
  const [path, init] = await requestFor(entry, input);
  const response = await fetch(url + path, {
    ...init,
    headers: { origin: url, ...init.headers, ...headers },
    redirect: 'manual',
  });
  const body = await response.text();
  return {
    outcome: outcomeOf(response, body, entry.startsWith('action')),
    body,
    text: `${[...response.headers]}\n${body}`,
  };
}
