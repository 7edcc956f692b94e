import { randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { firstPrompt } from '@/core/captures/user-prompts';
import { dialectOfPath, isFreePath, modelOfPath } from '@/core/dialects/detect';
import { DIALECTS } from '@/core/dialects/dialects';
import { asArray, asObject, asText, type JsonObject } from '@/core/json';
import type { ModelRequest } from '@/core/records/capture';
import { type Move, WRITE_REPLY } from './dialect-replies';
import { EVENT_STREAM, startUpstream } from './upstream';

/** `call` names a connector's tool. `say` ends a turn, and the steps after it answer the user's next message. */
export type Step =
  | { load: string }
  | { run: string }
  | { call: string; server: string; arguments?: object }
  | { write: string; content: string }
  | { say: string };

/** The same for every conversation, or chosen by its first message. */
export type Plan = Step[] | ((prompt: string) => Step[]);

export interface ScriptedModel {
  /** Its origin. It takes each provider's usual paths. */
  url: string;
  plan: Plan;
  /** Every call that it has answered. */
  billed: { model: string; request: ModelRequest; input_tokens: number; output_tokens: number }[];
  close(): Promise<void>;
}

/** Claude Code offers an MCP tool only after a search for it, which is no step of the plan. */
const SEARCH = 'ToolSearch';

/** Codex lists a skill's file under a short name for its folder. */
function listedPath({ messages }: ModelRequest, skill: string): string {
  const said = messages.flatMap(({ parts }) => parts.map((part) => (part.type === 'text' ? part.text : ''))).join('\n');
  const [, root] = new RegExp(`\\(file: (\\S+)/${skill}/SKILL\\.md\\)`).exec(said) ?? [];
  const folder = said.split(`\`${root}\` = \``)[1]?.split('`', 1)[0];
  return `${folder ?? root ?? '$SKILLS_DIR'}/${skill}/SKILL.md`;
}

/** Each tool that an agent may have for a step, with its input. The best comes first. */
function waysToTake(step: Exclude<Step, { say: string }>, request: ModelRequest): [string, object | string][] {
  if ('load' in step) {
    const named = ['read_skill', 'activate_skill', 'skill'].map((tool): [string, object] => [
      tool,
      { name: step.load },
    ]);
    return [
      ...named,
      ['Skill', { skill: step.load }],
      ...waysToTake({ run: `cat ${listedPath(request, step.load)}` }, request),
    ];
  }
  if ('run' in step) {
    const shells = ['bash', 'Bash', 'run_shell_command'].map((tool): [string, object] => [tool, { command: step.run }]);
    return [['exec_command', { cmd: step.run }], ...shells];
  }
  if ('call' in step) {
    const { server, call } = step;
    const names = [`mcp__${server}__${call}`, `mcp_${server}_${call}`, `${server}_${call}`, `${server}__${call}`, call];
    return names.map((name) => [name, step.arguments ?? {}]);
  }
  const { write: path, content } = step;
  const patch = `*** Begin Patch\n*** Add File: ${path}\n${content.replace(/\n$/, '').replace(/^/gm, '+')}\n*** End Patch`;
  const offers = (tool: string, key: string): boolean =>
    JSON.stringify(request.tools.find(({ name }) => name === tool) ?? '').includes(`"${key}"`);
  return [
    ['apply_patch', offers('apply_patch', 'patchText') ? { patchText: patch } : patch],
    ['write_file', { [offers('write_file', 'file_path') ? 'file_path' : 'path']: path, content }],
    ['Write', { file_path: path, content }],
    ['write', { filePath: path, content }],
    ...waysToTake({ run: `printf %s ${Buffer.from(content).toString('base64')} | base64 -d > '${path}'` }, request),
  ];
}

function moveFor(step: Step, request: ModelRequest): Move {
  if ('say' in step) return step.say;
  const ways = waysToTake(step, request);
  const offered = new Set(request.tools.map(({ name }) => name));
  // Codex's newer models reach every tool from a script.
  const inScript = offered.has('exec') && ways.find(([name]) => /^(?:exec_command|apply_patch|mcp__)/.test(name));
  if (inScript)
    return {
      name: 'exec',
      input: `text(await tools.${inScript[0].replace(/\W/g, '_')}(${JSON.stringify(inScript[1])}))`,
    };
  const way = ways.find(([name]) => offered.has(name));
  if (way) return { name: way[0], input: way[1] };
  if ('call' in step && offered.has(`mcp__${step.server}`))
    return { namespace: `mcp__${step.server}`, name: step.call.replace(/\W/g, '_'), input: step.arguments ?? {} };
  const searched = request.messages
    .findLast(({ role }) => role === 'assistant')
    ?.parts.some((part) => part.type === 'tool_call' && part.name === SEARCH);
  if ('call' in step && offered.has(SEARCH) && !searched)
    return { name: SEARCH, input: { query: `select:${ways[0]?.[0]}` } };
  return `I have no tool for ${JSON.stringify(step)}.`;
}

function nextMove(plan: Plan, request: ModelRequest): Move {
  const steps = typeof plan === 'function' ? plan(firstPrompt(request.messages)) : plan;
  const taken = request.messages
    .flatMap(({ role, parts }) => (role === 'assistant' ? parts : []))
    .filter((part) => part.type === 'text' || (part.type === 'tool_call' && part.name !== SEARCH));
  return moveFor(steps[taken.length] ?? { say: 'Done.' }, request);
}

function refusal(body: JsonObject): string | null {
  const history = asArray(body.messages ?? body.input ?? body.contents);
  return history.length > 0 || asText(body.input) ? null : 'The request has no messages';
}

/**
 * A model on loopback that speaks four dialects, and plays a plan with whichever tools the agent offers. It keeps no
 * state, so any number of conversations may run at once.
 */
export async function startScriptedModel(plan: Plan): Promise<ScriptedModel> {
  const upstream = await startUpstream();
  const scripted: ScriptedModel = { url: upstream.url, plan, billed: [], close: upstream.close };
  upstream.answer = async (incoming, response) => {
    const [path, sent] = [incoming.url ?? '', await text(incoming)];
    const json = (status: number, body: object): unknown =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const dialect = dialectOfPath(path);
    if (incoming.method !== 'POST' || !dialect || dialect === 'bedrock-converse')
      return json(404, { error: { message: 'Not found' } });
    const input_tokens = Math.ceil(sent.length / 4);
    if (isFreePath(path)) return json(200, { input_tokens, totalTokens: input_tokens });
    const body = asObject(JSON.parse(sent));
    const message = refusal(body);
    if (message) return json(400, { error: { type: 'invalid_request_error', message } });
    const request = DIALECTS[dialect].readRequest(body);
    const move = nextMove(scripted.plan, request);
    const bill = {
      model: modelOfPath(path) ?? String(request.model),
      input_tokens,
      output_tokens: Math.ceil(JSON.stringify(move).length / 4),
    };
    scripted.billed.push({ ...bill, request });
    const { whole, stream } = WRITE_REPLY[dialect]({ id: randomUUID().replaceAll('-', ''), move, ...bill });
    return body.stream || path.includes(':streamGenerateContent')
      ? response.writeHead(200, EVENT_STREAM).end(stream)
      : json(200, whole);
  };
  return scripted;
}
