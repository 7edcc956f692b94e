import { EnvHttpProxyAgent, request } from 'undici';
import type { z } from 'zod';
import { needsProxy } from '@/adapters/outbound';
import { type ErrorCode, messageOf, SkillgaugeError } from '@/core/errors';
import { HTTP_STATUS } from '@/core/http-status';
import { asObject, asText, tryParseJson } from '@/core/json';

export interface ServerAccess {
  server: string;
  key: string;
}

interface ServerCall<Answer> {
  /** Without a leading slash, since a server may sit under a path. */
  path: string;
  query?: Record<string, string | undefined>;
  /** With one, the call is a POST. */
  body?: { type: string; content: string | Uint8Array };
  answer: z.ZodType<Answer>;
  signal?: AbortSignal;
}

let proxy: EnvHttpProxyAgent | undefined;

function codeOf(status: number): ErrorCode {
  return (Object.keys(HTTP_STATUS) as ErrorCode[]).find((code) => HTTP_STATUS[code] === status) ?? 'unavailable';
}

/** One call to a team's server. A refusal is thrown with the server's own code and words. */
export async function callServer<Answer>({ server, key }: ServerAccess, call: ServerCall<Answer>): Promise<Answer> {
  const url = new URL(call.path, server.endsWith('/') ? server : `${server}/`);
  for (const [name, value] of Object.entries(call.query ?? {})) if (value) url.searchParams.set(name, value);
  const { body, signal } = call;
  const headers = { authorization: `Bearer ${key}`, 'content-type': body?.type };
  if (needsProxy(url)) proxy ??= new EnvHttpProxyAgent();
  const dispatcher = needsProxy(url) ? proxy : undefined;
  const { status, json } = await request(url, {
    method: body ? 'POST' : 'GET',
    headers,
    body: body?.content,
    signal,
    dispatcher,
  })
    .then(async (response) => ({ status: response.statusCode, json: tryParseJson(await response.body.text()) }))
    .catch((error: NodeJS.ErrnoException) => {
      const reason = messageOf(error) || error.code;
      throw new SkillgaugeError('unavailable', `Cannot reach ${url.origin}: ${reason}`, { cause: error });
    });
  const answer = call.answer.safeParse(json);
  if (status === 200 && answer.success) return answer.data;
  const guess = status === 413 ? 'Its reverse proxy must allow larger requests.' : 'Is it a Skillgauge server?';
  const reason = asText(asObject(asObject(json).error).message) ?? guess;
  throw new SkillgaugeError(codeOf(status), `${url.origin} answered ${status}. ${reason}`);
}
