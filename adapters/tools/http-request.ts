import { unescape as unescapeUrl } from 'node:querystring';
import { outboundFetch } from '@/adapters/outbound';
import { messageOf } from '@/core/errors';
import { asObject, asText } from '@/core/json';
import type { Redact } from '@/core/secrets/redact-values';
import { HTTP_REQUEST_TOOL, httpArgumentsSchema, isReadOnlyRequest } from '@/core/tools/http-arguments';
import { type HttpReply, httpOutcome } from '@/core/tools/http-outcome';
import { invalidArguments } from '@/core/tools/invalid-arguments';
import { fillRequest, type OutgoingRequest, redirected, variablesIn } from '@/core/tools/outgoing-request';
import { type RequestPolicy, webUrl } from '@/core/tools/request-policy';
import { failedCall, type ToolOutcome, type ToolSource } from '@/core/tools/tool-source';

const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** Far more than a model is shown, since `select` needs the whole document. */
const MAX_BODY_BYTES = 16 * 1024 * 1024;

export function httpRequestTool(policy: RequestPolicy, redact: Redact): ToolSource {
  async function follow(first: OutgoingRequest, signal: AbortSignal | undefined): Promise<HttpReply> {
    let request = first;
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      const url = webUrl(request.url.text);
      if (url === null) throw new Error(notAnAddress(request.url.text, policy));
      const refusal = policy.refusal(url, variablesIn(request));
      if (refusal !== null) throw new Error(`The ${hop === 0 ? 'request' : 'redirect'} was refused: ${refusal}`);

      const response = await send(url, request, signal);
      const location = REDIRECTS.has(response.status) ? response.headers.get('location') : null;
      if (location === null) return { status: response.status, body: await readBody(response) };
      await response.body?.cancel();
      const next = webUrl(location, url);
      const text = next?.href ?? location;
      const sameOrigin = next?.origin === url.origin;
      // A server may copy a value into the address that it redirects to.
      const echoed = sameOrigin ? '' : redact(text);
      const variables = [...policy.values.keys()].filter((name) => echoed.includes(`{${name}}`));
      request = redirected(request, response.status, { text, variables }, sameOrigin);
    }
    throw new Error(`The request was redirected more than ${MAX_REDIRECTS} times.`);
  }

  return {
    tools: [HTTP_REQUEST_TOOL],
    async call(_name: string, args: unknown, signal?: AbortSignal): Promise<ToolOutcome> {
      const parsed = httpArgumentsSchema.safeParse(args);
      if (!parsed.success) return invalidArguments(parsed.error);
      try {
        const reply = await follow(fillRequest(parsed.data, policy.values), signal);
        return await httpOutcome(reply, parsed.data.select, redact);
      } catch (error) {
        return failedCall(describeFailure(error));
      }
    },
    isReadOnly(_name: string, args: unknown): boolean {
      const parsed = httpArgumentsSchema.safeParse(args);
      // A call with bad arguments sends nothing, and the model should hear what is wrong with them.
      return !parsed.success || isReadOnlyRequest(parsed.data);
    },
  };
}

function send(url: URL, request: OutgoingRequest, signal: AbortSignal | undefined): Promise<Response> {
  const headers = new Headers([...request.headers].map(([name, { text }]): [string, string] => [name, text]));
  // fetch refuses an address that holds credentials.
  if (url.username !== '' && !headers.has('authorization')) {
    headers.set(
      'authorization',
      `Basic ${Buffer.from(unescapeUrl(`${url.username}:${url.password}`)).toString('base64')}`,
    );
  }
  const { method, body } = request;
  return outboundFetch(url.origin + url.pathname + url.search, {
    method,
    headers,
    body: body?.text,
    redirect: 'manual',
    signal,
  });
}

async function readBody(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_BODY_BYTES) break;
  }
  const bytes = Buffer.concat(chunks);
  const type = response.headers.get('content-type') ?? '';
  const binary = !/text|json|xml/.test(type) && bytes.includes(0);
  return binary ? `[${size} bytes of ${type || 'binary data'}]` : new TextDecoder().decode(bytes);
}

function notAnAddress(text: string, policy: RequestPolicy): string {
  const names = [...policy.values.keys()].map((name) => `\${${name}}`);
  return `"${text}" is not an http or https address. Variables: ${names.join(', ') || 'none'}.`;
}

/** A network error's message holds the host, which is part of a variable's value; its code does not. */
function describeFailure(error: unknown): string {
  const cause = error instanceof Error ? error.cause : undefined;
  if (cause === undefined) return messageOf(error);
  return `The request failed: ${asText(asObject(cause).code) ?? messageOf(cause)}`;
}
