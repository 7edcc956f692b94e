import { randomUUID } from 'node:crypto';
import { text as readText } from 'node:stream/consumers';
import { readCapture } from '@/core/captures/read-capture';
import type { Message } from '@/core/records/capture';
import { sendJson } from '@/demo/loopback';
import { startUpstream } from '@/testing/upstream';
import { anthropic } from './anthropic';
import { bedrockConverse } from './bedrock';
import { AWS_KEYS, AWS_REGION, GOOGLE_TOKEN, googleCredentials, NO_METADATA } from './clouds';
import { gemini } from './gemini';
import { openaiChat, openaiResponses } from './openai';
import { type Move, type Received, Refusal, STAND_IN_KEY, type StandIn } from './stand-in';

const ROUTES: ReadonlyArray<[RegExp, StandIn]> = [
  [/^(?:\/v1|\/openai\/v1|\/openai\/deployments\/[^/]+)\/chat\/completions$/, openaiChat],
  [/^(?:\/v1|\/openai|\/openai\/v1|\/openai\/deployments\/[^/]+)\/responses$/, openaiResponses],
  [/^(?:\/anthropic)?\/v1\/messages$|^\/model\/[^/]+\/invoke$|:rawPredict$/, anthropic],
  [/:generateContent$/, gemini],
  [/\/converse$/, bedrockConverse],
];

/** What the model has to go by, whatever the API. */
export interface Seen {
  messages: Message[];
  tools: string[];
}

export interface StandIns {
  url: string;
  /** Points every built-in provider here, with its usual credentials. */
  env: Record<string, string>;
  /** Model-written: what the model does with a request that was not refused. */
  script(seen: Seen): Move;
  served: Received[];
  refusals: string[];
  close(): Promise<void>;
}

/** OpenAI, Azure, Anthropic, Gemini, Bedrock and Vertex on one port of loopback, told apart by their paths. */
export async function startStandIns(): Promise<StandIns> {
  const upstream = await startUpstream();
  const { url, close } = upstream;
  const env = {
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_KEY: STAND_IN_KEY,
    AZURE_OPENAI_ENDPOINT: url,
    AZURE_OPENAI_API_KEY: STAND_IN_KEY,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: STAND_IN_KEY,
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: STAND_IN_KEY,
    AWS_ENDPOINT_URL_BEDROCK_RUNTIME: url,
    AWS_REGION,
    ...AWS_KEYS,
    GOOGLE_VERTEX_BASE_URL: url,
    GOOGLE_CLOUD_PROJECT: 'shop',
    GOOGLE_APPLICATION_CREDENTIALS: googleCredentials(url),
    ...NO_METADATA,
  };
  const standIns: StandIns = { url, env, script: () => ({ text: 'Fine.' }), served: [], refusals: [], close };

  function answer(request: Received): object {
    const standIn = ROUTES.find(([path]) => path.test(request.url.pathname))?.[1];
    if (!standIn) throw new Refusal('Resource not found', 404);
    const tools = standIn.check(request);
    standIns.served.push(request);
    const { conversation } = readCapture({ request: { url: request.url.href, body: request.body }, response: {} });
    return standIn.reply(request, standIns.script({ messages: conversation, tools }), randomUUID());
  }

  upstream.answer = async (incoming, response) => {
    const text = await readText(incoming);
    if (incoming.url === '/token') return sendJson(response, 200, { access_token: GOOGLE_TOKEN, expires_in: 3600 });
    try {
      const request = {
        url: new URL(incoming.url ?? '', url),
        headers: incoming.headers,
        body: JSON.parse(text),
        text,
      };
      sendJson(response, 200, answer(request));
    } catch (error) {
      const { message, status = 400 } = error as Refusal;
      standIns.refusals.push(message);
      sendJson(response, status, { error: { message } });
    }
  };
  return standIns;
}
