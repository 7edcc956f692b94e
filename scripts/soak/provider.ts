import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { chatEvent, EVENT_STREAM, event, startUpstream, type Upstream } from '@/testing/upstream';

export interface Usage {
  input: number;
  output: number;
}

export const MODEL = 'gpt-5-mini';
/** USD per million tokens, which the workspace's settings impose. */
export const PRICE: Usage = { input: 3, output: 7 };
export const TRIAL_USAGE: Usage = { input: 900, output: 100 };

const PAUSE_MS = 40;

function usageOf({ input, output }: Usage): object {
  return { prompt_tokens: input, completion_tokens: output };
}

export function requestFor(name: string, usage: Usage, stream: boolean = false): object {
  const messages = [{ role: 'user', content: `${name} ${'asks about stock and prices, '.repeat(usage.input / 20)}` }];
  return { model: MODEL, stream, messages, metadata: usage };
}

export function replyFor(usage: Usage): object {
  const choices = [{ index: 0, message: { role: 'assistant', content: 'Fine.' }, finish_reason: 'stop' }];
  return { object: 'chat.completion', model: MODEL, choices, usage: usageOf(usage) };
}

/** Reports the usage that a request asks for in its metadata. One that asks for none is a trial's. */
export async function startProvider(): Promise<Upstream & { trialCalls(): number }> {
  const upstream = await startUpstream();
  let trialCalls = 0;
  upstream.answer = async (request, response) => {
    upstream.requests.length = 0;
    const { stream, metadata } = JSON.parse(await text(request));
    const usage: Usage = metadata ?? TRIAL_USAGE;
    if (!metadata) trialCalls += 1;
    if (stream) response.writeHead(200, EVENT_STREAM).write(chatEvent({ content: 'Fine.' }));
    await delay(metadata ? PAUSE_MS : 10 * PAUSE_MS);
    if (!stream)
      return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(replyFor(usage)));
    const end = event({ choices: [], usage: usageOf(usage) });
    return response.end(`${chatEvent({}, { finish_reason: 'stop' })}${end}data: [DONE]\n\n`);
  };
  return Object.assign(upstream, { trialCalls: () => trialCalls });
}
