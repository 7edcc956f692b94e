import { codeIn } from '@/demo/model/text/prose';
import { errorMessageOf, type HttpResult, nextPageIn, pageParameterFor } from './http-result';
import { withParameter } from './recipes';
import { type Rules, retriesFor } from './rules';

/** The URL to try after a failure, with any `name=value` that the error asks for. */
export function retryUrl(url: string, results: HttpResult[], rules: Rules): string | undefined {
  const last = results.at(-1);
  const failures = results.length - 1 - results.findLastIndex(({ failed }) => !failed);
  if (!last || failures > retriesFor(rules, last.status)) return undefined;
  const asked = errorMessageOf(last).match(/\b\w+=[\w-]+/g) ?? [];
  return asked.reduce((next, pair) => withParameter(next, pair), url);
}

export function nextPageUrl(url: string, page: HttpResult, { paging, base_url }: Rules): string | undefined {
  const next = nextPageIn(page.body);
  if (!paging || !next) return undefined;
  if (next.value.startsWith('/')) return base_url + next.value;
  if (/^https?:/.test(next.value)) return next.value;
  const named = codeIn(paging).find((span) => /^\w+$/.test(span) && span !== next.field && span !== 'null');
  return withParameter(url, `${named ?? pageParameterFor(next.field)}=${encodeURIComponent(next.value)}`);
}
