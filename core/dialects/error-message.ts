import { asObject, asText, isObject, type JsonObject } from '@/core/json';
import { excerpt } from '@/core/text';
import { jsonText } from './parts';

const MESSAGE_LENGTH = 1000;

/** The readable part of an error of any shape: a page of HTML, plain text or anyone's JSON. */
export function errorMessage(error: unknown): string {
  if (typeof error === 'string') {
    const start = error.slice(0, 20_000);
    const text = start.startsWith('<')
      ? (/<title>([^<]+)/i.exec(start)?.[1] ?? start.replace(/<[^<>]*>/g, ' '))
      : start;
    return excerpt(text, MESSAGE_LENGTH);
  }
  const body = asObject(error);
  const message = [asObject(body.error).message, body.message, body.Message, body.detail, body.error].find(asText);
  return excerpt(jsonText(message ?? error), MESSAGE_LENGTH);
}

/** The error that a body reports, whatever its HTTP status. */
export function errorIn(body: JsonObject): string | null {
  if (body.type === 'error' || body.object === 'error') return errorMessage(body);
  const reported = isObject(body.error) ? Object.values(body.error).some(Boolean) : Boolean(body.error);
  return reported ? errorMessage({ error: body.error, message: body.message }) : null;
}
