import { replaceVariables } from '@/core/connectors/variables';
import { tryParseJson } from '@/core/json';
import type { HttpArguments } from './http-arguments';

/** A text with its variables filled in, and which those were. */
interface Filled {
  text: string;
  variables: string[];
}

export interface OutgoingRequest {
  method: string;
  url: Filled;
  /** By lower-case name. */
  headers: Map<string, Filled>;
  body: Filled | undefined;
}

type Escape = (value: string) => string;

const asItIs: Escape = (value) => value;
const forJson: Escape = (value) => JSON.stringify(value).slice(1, -1);

/** The HTTP client sets these, and a `host` of the model's choice could reach another site behind an allowed address. */
const MANAGED_HEADERS = new Set(['host', 'content-length', 'transfer-encoding', 'connection', 'accept-encoding']);
const CREDENTIAL_HEADERS = new Set(['authorization', 'proxy-authorization', 'cookie']);

/** Fills in the declared variables, each escaped for its place. Any other `$name`, as in GraphQL, is left alone. */
export function fillRequest(args: HttpArguments, values: ReadonlyMap<string, string>): OutgoingRequest {
  function fill(template: string, escapeValue: Escape): Filled {
    const variables: string[] = [];
    const text = replaceVariables(template, ({ name, source }) => {
      const value = values.get(name);
      if (value === undefined) return source;
      variables.push(name);
      return escapeValue(value);
    });
    return { text, variables };
  }

  const queryAt = args.url.includes('?') ? args.url.indexOf('?') : args.url.length;
  const [address, query] = [
    fill(args.url.slice(0, queryAt), asItIs),
    fill(args.url.slice(queryAt), encodeURIComponent),
  ];
  // A variable may hold a query of its own.
  const rest = address.text.includes('?') ? query.text.replace('?', '&') : query.text;
  const url = { text: address.text + rest, variables: [...address.variables, ...query.variables] };

  const named = Object.entries(args.headers).map(([name, value]) => [name.toLowerCase(), fill(value, asItIs)] as const);
  const headers = new Map(named.filter(([name]) => !MANAGED_HEADERS.has(name)));
  if (args.body === undefined) return { method: args.method, url, headers, body: undefined };

  const isJson = tryParseJson(args.body) !== undefined;
  if (isJson && !headers.has('content-type')) headers.set('content-type', { text: 'application/json', variables: [] });
  const type = headers.get('content-type')?.text ?? '';
  const escapeValue = type.includes('json') ? forJson : type.includes('urlencoded') ? encodeURIComponent : asItIs;
  return { method: args.method, url, headers, body: fill(args.body, escapeValue) };
}

export function variablesIn({ url, headers, body }: OutgoingRequest): string[] {
  return [url, ...headers.values(), body].flatMap((part) => part?.variables ?? []);
}

/** The next hop, by the rules that browsers follow; a header that holds a variable counts as a credential. */
export function redirected(
  request: OutgoingRequest,
  status: number,
  url: Filled,
  sameOrigin: boolean,
): OutgoingRequest {
  const becomesGet = status === 303 ? request.method !== 'HEAD' : status <= 302 && request.method === 'POST';
  const headers = [...request.headers].filter(
    ([name, { variables }]) =>
      (sameOrigin || (variables.length === 0 && !CREDENTIAL_HEADERS.has(name))) &&
      !(becomesGet && name.startsWith('content-')),
  );
  const { method, body } = becomesGet ? { method: 'GET', body: undefined } : request;
  return { method, url, headers: new Map(headers), body };
}
