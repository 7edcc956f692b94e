import { asArray, asObject, asText, type JsonObject } from '@/core/json';
import type { DialectName } from '@/core/records/capture';

/** Whole paths, so that nothing else of a provider's API can be reached with its key. */
const MODEL_CALLS: [RegExp, DialectName][] = [
  [/^\/v1\/messages(?:\/count_tokens)?$/, 'anthropic-messages'],
  [/^\/v1\/responses(?:\/compact|\/input_tokens)?$/, 'openai-responses'],
  [/^\/v1\/(?:chat\/completions|embeddings)$/, 'openai-chat'],
  [/^\/v1(?:beta|alpha)?\/models\/\w[\w.-]*:(?:generateContent|streamGenerateContent|countTokens)$/, 'gemini'],
];

const KEPT_PARAMETER = /^(?:alt|beta)=\w+$/;

/** Tools with which the provider would reach the web, or other servers, for the trial. */
const REACHES_OUT = /^(?:web_?(?:search|fetch)|mcp(?:_toolset)?$|google_?(?:search|maps)|url_?context)/i;

/** Null unless a request is a model call. The path loses any parameter that might be a key. */
export function relayedPath(
  method: string | undefined,
  url: string = '',
): { dialect: DialectName; path: string } | null {
  const [pathname = '', query = ''] = url.replace(/%3A/i, ':').split('?');
  const dialect = MODEL_CALLS.find(([pattern]) => pattern.test(pathname))?.[1];
  if (method !== 'POST' || dialect === undefined) return null;
  const kept = query.split('&').filter((parameter) => KEPT_PARAMETER.test(parameter));
  return { dialect, path: kept.length > 0 ? `${pathname}?${kept.join('&')}` : pathname };
}

/** Why a trial may not send this body, or null. */
export function refusalOfRequest(body: JsonObject): string | null {
  if (body.background === true) return 'a background reply could not be counted.';
  const offered = [body, ...asArray(body.input).map(asObject)].flatMap(({ tools }) => asArray(tools).map(asObject));
  // Gemini names a tool's kind by a key, and the others by its type.
  const kinds = offered.flatMap((tool) => asText(tool.type) ?? Object.keys(tool));
  const reaching =
    kinds.find((kind) => REACHES_OUT.test(kind)) ?? ['mcp_servers', 'web_search_options'].find((key) => body[key]);
  return reaching === undefined ? null : `${reaching} would reach hosts that the benchmark does not allow.`;
}
