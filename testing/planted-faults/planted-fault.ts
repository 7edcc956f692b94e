import { json } from 'node:stream/consumers';
import { stringify } from 'yaml';
import { sendJson } from '@/demo/loopback';
import { type Said, sendSaid } from '@/testing/scripted-reply';
import { openaiChat } from '@/testing/stand-ins/openai';
import { type Refusal, STAND_IN_KEY } from '@/testing/stand-ins/stand-in';
import { tempFolder } from '@/testing/temp-folder';
import { startUpstream } from '@/testing/upstream';
import type { ChatRequest } from '@/testing/workshop';

/** A small skill with one fault, its benchmark, and an agent that does only what the skill's files tell it. */
export interface PlantedFault {
  skill: string;
  /** The file that is at fault. */
  faulty_file: string;
  /** Within the skill's folder. */
  files: Record<string, string>;
  benchmark: { prompts: object[] } & Record<string, unknown>;
  /** The service that the skill calls, and the variable that holds its address. */
  api?: { variable: string; answer(url: URL): [status: number, body: object] };
  /** `results` are those of its tool calls so far, the first of which is SKILL.md. */
  agent(prompt: string, results: [string, ...string[]]): Said;
}

/** One reply of a proposer. */
export interface ProposerReply {
  tool_calls: { name: string; arguments: object }[];
}

const MODEL = 'gpt-5.4-mini';

/** The JSON of an `http_request` result, with its status. */
export function httpResult(result: string) {
  return { status: Number(/^HTTP (\d+)/.exec(result)?.[1]), body: JSON.parse(result.slice(result.indexOf('{'))) };
}

/** A workspace with the skill, and a provider that plays the agent and hands each request of the proposer to `propose`. */
export async function openPlantedFault(fault: PlantedFault, propose: (request: ChatRequest) => Promise<ProposerReply>) {
  const { skill, api } = fault;
  const [model, service] = await Promise.all([startUpstream(), startUpstream()]);
  service.answer = (incoming, response) =>
    sendJson(response, ...(api?.answer(new URL(incoming.url ?? '', service.url)) ?? [404, {}]));

  async function reply(request: ChatRequest, tools: string[]): Promise<Said> {
    if (tools.includes('propose_edits'))
      return { calls: (await propose(request)).tool_calls.map((call) => [call.name, call.arguments]) };
    const [first, ...rest] = request.messages.filter(({ role }) => role === 'tool').map(({ content }) => content ?? '');
    if (first === undefined) return { calls: [['read_skill', { name: skill }]] };
    return fault.agent(request.messages.find(({ role }) => role === 'user')?.content ?? '', [first, ...rest]);
  }

  model.answer = async (incoming, response) => {
    const body = (await json(incoming)) as ChatRequest;
    const text = JSON.stringify(body);
    const received = { url: new URL(incoming.url ?? '', model.url), headers: incoming.headers, body, text };
    const said = await (async () => reply(body, openaiChat.check(received)))().catch(
      ({ message, status = 400 }: Refusal): Said => ({ status, message }),
    );
    const billing = { model: MODEL, prompt_tokens: Math.ceil(text.length / 4), completion_tokens: 40 };
    sendSaid(response, said, body.messages.length, billing);
  };

  const benchmark = {
    model: MODEL,
    max_retries: 0,
    timeout_seconds: 1800,
    skills: [{ path: './SKILL.md', env: api ? [api.variable] : [] }],
    ...fault.benchmark,
  };
  const files = Object.entries({ ...fault.files, 'benchmark.yaml': stringify(benchmark) });
  return {
    root: tempFolder(Object.fromEntries(files.map(([path, text]) => [`${skill}/${path}`, text]))),
    benchmark: `${skill}/benchmark.yaml`,
    env: {
      OPENAI_BASE_URL: `${model.url}/v1`,
      OPENAI_API_KEY: STAND_IN_KEY,
      ...(api && { [api.variable]: service.url }),
    },
    close: () => Promise.all([model.close(), service.close()]),
  };
}
