import type { JSONValue } from '@jmespath-community/jmespath';
import { messageOf } from '@/core/errors';
import { asArray, asObject, tryParseJson } from '@/core/json';
import { type Redact, redactJson } from '@/core/secrets/redact-values';
import { excerpt } from '@/core/text';
import type { ToolOutcome } from './tool-source';

export interface HttpReply {
  status: number;
  body: string;
}

/** `HTTP <status>`, a newline and the body. `select` trims a successful reply only, so that errors stay readable. */
export async function httpOutcome(
  { status, body }: HttpReply,
  select: string | undefined,
  redact: Redact,
): Promise<ToolOutcome> {
  const head = `HTTP ${status}`;
  if (status >= 400) return { result: `${head}\n${body}`, error: excerpt(`${head} ${redact(body)}`, 200) };
  if (select === undefined || body === '') return { result: `${head}\n${body}`, error: null };

  const data = tryParseJson(body);
  if (data === undefined)
    return { result: `${head}\n[select was not applied: this is not JSON]\n${body}`, error: null };
  const { search } = await import('@jmespath-community/jmespath');
  try {
    // Redacted first, since an expression can take a value apart.
    const selected = search(redactJson(data, redact) as JSONValue, select) ?? null;
    // A GraphQL failure comes with status 200, and an expression written for the data would hide it.
    const shown = selected === null && asArray(asObject(data).errors).length > 0 ? body : JSON.stringify(selected);
    return { result: `${head}\n${shown}`, error: null };
  } catch (error) {
    const reason = `The request was sent, but select failed: ${messageOf(error)}`;
    return { result: `${head}\n${reason}`, error: reason };
  }
}
