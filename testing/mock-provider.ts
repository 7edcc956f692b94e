import type { IncomingHttpHeaders } from 'node:http';
import { text } from 'node:stream/consumers';
import { type Said, sendSaid } from './scripted-reply';
import { startUpstream } from './upstream';

/** A chat request, in the terms that a scripted model decides by. */
export interface Asked {
  model: string;
  system: string;
  /** The newest user message. */
  prompt: string;
  /** What the tools have answered since. */
  results: string[];
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into the body as they would into JSON.parse's.
  body: any;
  headers: IncomingHttpHeaders;
}

export type Script = (asked: Asked) => Said | Promise<Said>;

export interface MockProvider {
  url: string;
  script: Script;
  asked: Asked[];
  /** Counts a token for every four characters of the request and the reply. */
  billsBySize?: boolean;
  close(): Promise<void>;
}

/** For a call that is never answered. */
export const SILENCE: Promise<Said> = new Promise(() => {});

function readAsked(body: Asked['body'], headers: IncomingHttpHeaders): Asked {
  const messages: { role: string; content: string }[] = body.messages;
  const last = messages.findLastIndex(({ role }) => role === 'user');
  const results = messages.slice(last).flatMap(({ role, content }) => (role === 'tool' ? content : []));
  const system = messages.find(({ role }) => role === 'system')?.content ?? '';
  return { model: body.model, system, prompt: messages[last]?.content ?? '', results, body, headers };
}

/** An OpenAI-compatible model on loopback that follows a script. Every reply uses 1,000 tokens. */
export async function startMockProvider(script: Script = () => 'Fine.'): Promise<MockProvider> {
  const upstream = await startUpstream();
  const provider: MockProvider = { url: `${upstream.url}/v1`, script, asked: [], close: upstream.close };
  upstream.answer = async (request, response) => {
    const asked = readAsked(JSON.parse(await text(request)), request.headers);
    provider.asked.push(asked);
    const said = await provider.script(asked);
    const tokensOf = (value: unknown, usual: number): number =>
      provider.billsBySize ? Math.ceil(JSON.stringify(value).length / 4) : usual;
    const billing = {
      model: asked.model,
      prompt_tokens: tokensOf(asked.body, 900),
      completion_tokens: tokensOf(said, 100),
    };
    sendSaid(response, said, asked.body.messages.length, billing);
  };
  return provider;
}
