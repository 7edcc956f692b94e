import type { IncomingHttpHeaders } from 'node:http';
import { text } from 'node:stream/consumers';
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

/** A text, tool calls (arguments as a string are sent as they are), or a refusal. */
export type Said =
  | string
  | { calls: [name: string, input: object | string][] }
  | { status: number; message?: string; headers?: Record<string, string> };

export type Script = (asked: Asked) => Said | Promise<Said>;

export interface MockProvider {
  url: string;
  script: Script;
  asked: Asked[];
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

function completion({ model, body }: Asked, said: Exclude<Said, { status: number }>): object {
  const tool_calls =
    typeof said === 'string'
      ? undefined
      : said.calls.map(([name, input], index) => ({
          id: `call_${body.messages.length}_${index}`,
          type: 'function',
          function: { name, arguments: typeof input === 'string' ? input : JSON.stringify(input) },
        }));
  const message = { role: 'assistant', content: tool_calls ? null : said, tool_calls };
  const choices = [{ index: 0, message, finish_reason: tool_calls ? 'tool_calls' : 'stop' }];
  return {
    object: 'chat.completion',
    model,
    choices,
    usage: { prompt_tokens: 900, completion_tokens: 100, total_tokens: 1000 },
  };
}

/** An OpenAI-compatible model on loopback that follows a script. Every reply uses 1,000 tokens. */
export async function startMockProvider(script: Script = () => 'Fine.'): Promise<MockProvider> {
  const upstream = await startUpstream();
  const provider: MockProvider = { url: `${upstream.url}/v1`, script, asked: [], close: upstream.close };
  upstream.answer = async (request, response) => {
    const asked = readAsked(JSON.parse(await text(request)), request.headers);
    provider.asked.push(asked);
    const said = await provider.script(asked);
    const refusal = typeof said === 'object' && 'status' in said;
    const body = refusal ? { error: { message: said.message ?? 'Refused' } } : completion(asked, said);
    response.writeHead(refusal ? said.status : 200, {
      'content-type': 'application/json',
      ...(refusal && said.headers),
    });
    response.end(JSON.stringify(body));
  };
  return provider;
}
