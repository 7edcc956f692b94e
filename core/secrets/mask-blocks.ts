import { asArray, asObject, isObject, type JsonObject } from '@/core/json';
import { maskSecrets } from './mask';

/** The blocks of a reply's visible text, in any dialect. */
function textBlocks(reply: JsonObject): JsonObject[] {
  const messages = [
    reply,
    ...asArray(reply.output),
    asObject(reply.output).message,
    ...asArray(reply.choices).map((choice) => asObject(choice).message),
    ...asArray(reply.candidates).map((candidate) => asObject(candidate).content),
  ];
  return messages
    .flatMap((message) => asArray(asObject(message).content ?? asObject(message).parts))
    .filter(isObject)
    .filter(({ text, thought, type }) => typeof text === 'string' && !thought && type !== 'reasoning_text');
}

/** A reply's blocks are shown joined. Where that spells a secret, the first block takes all of the text, masked. */
export function withBlocksMasked(reply: JsonObject): JsonObject {
  const texts = textBlocks(reply).map(({ text }) => String(text));
  if (texts.length < 2) return reply;
  const joined = texts.join('');
  const masked = maskSecrets(joined);
  if (masked === joined || masked === texts.map(maskSecrets).join('')) return reply;
  const copy = structuredClone(reply);
  for (const [index, block] of textBlocks(copy).entries()) block.text = index === 0 ? masked : '';
  return copy;
}
