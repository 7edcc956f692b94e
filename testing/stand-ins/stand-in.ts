import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';

// biome-ignore lint/suspicious/noExplicitAny: a stand-in reaches into a body as it would into JSON.parse's.
export type Json = any;

export const STAND_IN_KEY = 'plain-words-as-a-key';

export interface Received {
  url: URL;
  headers: IncomingHttpHeaders;
  body: Json;
  text: string;
}

/** A text, or one tool call. */
export type Move = { text: string } | { tool: string; input: object };

/** One API of one provider. It throws a `Refusal` for what the real one is reported to refuse. */
export interface StandIn {
  /** The names of the tools that the model can see. */
  check(request: Received): string[];
  reply(request: Received, move: Move, id: string): object;
}

export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number = 400,
  ) {
    super(message);
  }
}

export function refuseIf(condition: unknown, message: string, status?: number): void {
  if (condition) throw new Refusal(message, status);
}

export function refuseOtherKeys(value: object, known: string, message: (key: string) => string): void {
  for (const key of Object.keys(value)) refuseIf(!known.split(' ').includes(key), message(key));
}

/** Changes with anything that it is made from, except the marks for the prompt cache. */
export function signatureOf(...signed: unknown[]): string {
  const text = JSON.stringify(signed, (key, value) => (key === 'cache_control' ? undefined : value));
  return createHash('sha256').update(text).digest('base64');
}
