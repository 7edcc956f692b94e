import { z } from 'zod';
import { asObject, tryParseJson } from '@/core/json';
import { HTTP_REQUEST } from '@/core/records/tool-names';
import type { ToolSpec } from './tool-source';

const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'] as const;

export const HTTP_REQUEST_TOOL: ToolSpec = {
  name: HTTP_REQUEST,
  description:
    'Send an HTTP request and get its status and body. Write a variable as $NAME in the url, headers or body; it is filled in for you.',
  input_schema: {
    type: 'object',
    properties: {
      url: { type: 'string' },
      method: { type: 'string', enum: METHODS, description: 'GET by default, POST with a body' },
      headers: { type: 'object', additionalProperties: { type: 'string' } },
      body: { type: 'string', description: 'JSON or other text' },
      select: { type: 'string', description: 'A JMESPath expression that keeps only what you need of a JSON response' },
    },
    required: ['url'],
  },
  connector: null,
};

/** Models send null or "" for what they mean to leave out. */
function optional<T extends z.ZodType>(schema: T): z.ZodType<z.output<T> | undefined> {
  return z.preprocess((value) => (value === null || value === '' ? undefined : value), schema.optional());
}

export const httpArgumentsSchema = z
  .object({
    url: z.string().trim().min(1),
    method: optional(z.string().toUpperCase().pipe(z.enum(METHODS))),
    headers: optional(
      z.preprocess(
        (value) => (typeof value === 'string' ? tryParseJson(value) : value),
        z.record(z.string(), z.coerce.string()),
      ),
    ),
    body: optional(z.unknown().transform((body) => (typeof body === 'string' ? body : JSON.stringify(body)))),
    select: optional(z.string()),
  })
  .transform(({ method, headers = {}, ...rest }) => ({
    ...rest,
    method: method ?? (rest.body === undefined ? 'GET' : 'POST'),
    headers,
  }));

export type HttpArguments = z.infer<typeof httpArgumentsSchema>;

/** GET, HEAD, or a POST of GraphQL queries. In doubt, a request counts as a write. */
export function isReadOnlyRequest({ url, method, headers, body = '' }: HttpArguments): boolean {
  if (Object.keys(headers).some((name) => /^x-(http-)?method/i.test(name))) return false;
  const asksForWrite = ([name, value]: [string, string]): boolean =>
    name === '_method' || (name === 'query' && /^\s*mutation\b[^{]*\{/.test(value));
  if (queryFields(url).some(asksForWrite)) return false;
  if (method !== 'POST') return method === 'GET' || method === 'HEAD';
  const operations = [tryParseJson(body)].flat().map((operation) => asObject(operation).query);
  return operations.length > 0 && operations.every(isGraphQlQuery);
}

function isGraphQlQuery(document: unknown): boolean {
  if (typeof document !== 'string' || /\b(mutation|subscription)\b/.test(document)) return false;
  return /^(\{|(query|fragment)\b)/.test(document.replace(/#.*/g, '').trimStart());
}

type Field = [name: string, value: string];

function queryFields(url: string): Field[] {
  return [...new URLSearchParams(/\?[^#]*/.exec(url)?.[0])];
}

function bodyFields(body: string): Field[] {
  const json = tryParseJson(body);
  if (!json) return /^\s*(?:mutation|subscription)\b/.test(body) ? [['query', body]] : [...new URLSearchParams(body)];
  return [json]
    .flat()
    .flatMap((item) => Object.entries(asObject(item)))
    .flatMap(([name, value]): Field[] => (typeof value === 'object' ? [] : [[name, String(value)]]));
}

/** The plain values that a request names: in its query string, its headers, and at the top of a JSON or form body. */
export function requestFields({ url, headers, body = '' }: HttpArguments): Field[] {
  return [...queryFields(url), ...Object.entries(headers), ...bodyFields(body)];
}
