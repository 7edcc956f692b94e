import type { ToolCall } from '@/core/records/capture';
import { HTTP_REQUEST } from '@/core/records/tool-names';
import { httpArgumentsSchema, requestFields } from '@/core/tools/http-arguments';

const RECORD_ID = /(?<=\/)(?!v\d+(?:\/|$))(?=[\w-]*\d)[\w-]+(?=\/|$)/g;
const GRAPHQL_TOKEN = /"(?:[^"\\]|\\.)*"?|#.*|[{}()]|@?\w+(?:\s*:)?/g;

/** Many APIs have one address, and take what to do from a field such as these. */
const SELECTOR = /^(?:_?method|action|op|operation|command|cmd|do|soapaction|x-amz-target)$/i;
const DESTRUCTIVE = /^(?:delete|destroy|remove|purge|drop|force|cascade|overwrite)/i;

/** The fields at the top of each selection, without their aliases. */
function topFields(document: string): string[] {
  const open: string[] = [];
  return (document.match(GRAPHQL_TOKEN) ?? []).filter((token) => {
    if (token === '{' || token === '(') open.push(token);
    else if (token === '}' || token === ')') open.pop();
    return open.length === 1 && open[0] === '{' && /^\w+$/.test(token);
  });
}

/** Other fields are a call's data, which is often just what a fix corrects. */
function operationsOf([name, value]: [string, string]): string[] {
  if (name === 'query') return /\b(?:mutation|subscription)\b/.test(value) ? topFields(value) : [];
  return SELECTOR.test(name) || DESTRUCTIVE.test(name) ? [`${name}=${value}`] : [];
}

/**
 * A tool's name, or for a request its method, its path without ids and whatever else picks the operation, such as
 * `POST ${SHOP_URL}/orders/{id} action=cancel`.
 */
export function kindOfCall(call: Pick<ToolCall, 'name' | 'arguments'>): string {
  const request = call.name === HTTP_REQUEST ? httpArgumentsSchema.safeParse(call.arguments).data : undefined;
  if (!request) return call.name;
  const override = Object.entries(request.headers).find(([name]) => /^x-(http-)?method/i.test(name))?.[1];
  const path = request.url
    .replace(/[?#].*/s, '')
    .replace(/\$(\w+)/g, (_, name) => `\${${name}}`)
    .replace(RECORD_ID, '{id}');
  const operations = new Set(requestFields(request).flatMap(operationsOf));
  return [override?.toUpperCase() ?? request.method, path, ...[...operations].sort()].join(' ');
}
