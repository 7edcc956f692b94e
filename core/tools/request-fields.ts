import { asObject, tryParseJson } from '@/core/json';

type Field = [name: string, value: string];

export function queryFields(url: string): Field[] {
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
export function requestFields({
  url,
  headers,
  body = '',
}: {
  url: string;
  headers: Record<string, string>;
  body?: string;
}): Field[] {
  return [...queryFields(url), ...Object.entries(headers), ...bodyFields(body)];
}
