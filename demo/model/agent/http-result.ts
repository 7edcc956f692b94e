import { asObject, asText, tryParseJson } from '@/core/json';

export interface HttpResult {
  /** 0 where the tool sent no request, or got no answer. */
  status: number;
  failed: boolean;
  body: string;
}

export function readHttpResult(result: string): HttpResult {
  const head = /^HTTP (\d{3})[^\n{[]*/.exec(result);
  const status = Number(head?.[1] ?? 0);
  const body = result.slice(head?.[0].length).trim();
  return { status, failed: status === 0 || status >= 400, body: body || result };
}

export function errorMessageOf({ body }: HttpResult): string {
  const { error, message } = asObject(tryParseJson(body));
  return asText(asObject(error).message) ?? asText(error) ?? asText(message) ?? body;
}

/** The field that points to a further page. Read from the text, since a body may have been cut short. */
export function nextPageIn(body: string): { field: string; value: string } | undefined {
  const [, field, quoted, number] =
    /"(next(?:_?(?:cursor|page|token|offset|url|link)\w*)?)":\s*(?:"([^"]+)"|(\d+))/i.exec(body) ?? [];
  const value = quoted ?? number;
  return field && value ? { field, value } : undefined;
}

/** `next_cursor` goes back as `cursor`, and `nextPageToken` as `pageToken`. */
export function pageParameterFor(field: string): string {
  return field.replace(/^next_?(.?)/i, (_, first: string) => first.toLowerCase()) || 'cursor';
}
