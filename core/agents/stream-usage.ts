// OpenAI's Chat Completions report the tokens of a stream only if the request asks, which its SDKs do not by default.
import { asArray, asObject, isObject, tryParseJson } from '@/core/json';
import type { ClientRequest } from '@/core/models/model-call';

/** The request with its tokens asked for. Null if they will be reported as it is. */
export function askingForUsage(request: ClientRequest): ClientRequest | null {
  const { dialect, body } = request;
  const options = asObject(body.stream_options);
  if (dialect !== 'openai-chat' || body.stream !== true || options.include_usage === true) return null;
  return { ...request, body: { ...body, stream_options: { ...options, include_usage: true } } };
}

/** The event with the tokens has no choice, so a program that did not ask for it would fail on `choices[0]`. */
export function withoutUsageEvent(stream: string): string {
  return stream.replace(/^data:(.*)(?:\r?\n)*/gm, (event, data: string) => {
    const { usage, choices } = asObject(tryParseJson(data));
    return isObject(usage) && asArray(choices).length === 0 ? '' : event;
  });
}
