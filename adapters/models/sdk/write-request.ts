import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3FunctionTool,
  LanguageModelV3Message,
  LanguageModelV3ToolResultPart,
} from '@ai-sdk/provider';
import type { Endpoint } from '@/adapters/models/endpoint';
import { asArray, asObject, type JsonObject } from '@/core/json';
import type { ModelCall, ModelTool, Turn } from '@/core/models/model-call';
import { type Feature, SETTINGS, type Setting, withoutRefused } from '@/core/models/refused-feature';
import type { DialectName } from '@/core/records/capture';

/** A request without credentials. */
export interface Outgoing {
  dialect: DialectName;
  url: string;
  headers: Record<string, string | undefined>;
  body: JsonObject;
}

/** What an API adds to the options that all have in common. */
export interface Plan {
  options?: Partial<LanguageModelV3CallOptions>;
  /** The features that these use, beyond the call's own options. */
  used?: Feature[];
  /** What a request holds for the options that a model may not take as they are. */
  sent?(body: JsonObject): Partial<Record<Setting | 'force_tool', unknown>>;
  /** Changes the request that the package wrote. */
  finish?(request: Outgoing): void;
}

/** One API, as its package of the AI SDK is asked for a request. Reading the reply is the job of `core/dialects`. */
export interface Api {
  model(endpoint: Endpoint, settings: { fetch: typeof fetch; apiKey: string }): LanguageModelV3;
  plan(call: ModelCall, endpoint: Endpoint, refused: ReadonlySet<Feature>): Plan;
  /** The key of a request's conversation. */
  conversation: string;
  /** The entries of a conversation that repeat a reply; null if the body is no reply of this API. */
  replyItems(response: JsonObject): unknown[] | null;
}

export interface WrittenRequest extends Outgoing {
  api: Api;
  used: Feature[];
  /** The settings that the model is known not to take as they are. */
  changed: Array<{ setting: Setting; sent: unknown }>;
  /** The tool that it makes the model call. */
  forced: unknown;
}

const APIS: Record<DialectName, () => Promise<{ api: Api }>> = {
  'openai-chat': () => import('./openai-chat'),
  'openai-responses': () => import('./openai-responses'),
  'anthropic-messages': () => import('./anthropic'),
  gemini: () => import('./gemini'),
  'bedrock-converse': () => import('./bedrock-converse'),
};

/** Thrown by the packages' `fetch`, which ends their call with the request that they wrote. */
class Written {
  constructor(
    readonly url: string,
    readonly init: RequestInit,
  ) {}
}

/** The real key is added when a request is sent. */
const WRITE_ONLY = {
  apiKey: 'none',
  fetch: (url: unknown, init: RequestInit = {}): Promise<never> => Promise.reject(new Written(String(url), init)),
};

interface Writer {
  api: Api;
  model: LanguageModelV3;
}

/** Both an `import()` and a package's model, which builds its schemas anew, take longer than writing a request. */
const writers = new WeakMap<Endpoint, Writer>();

async function writerFor(endpoint: Endpoint): Promise<Writer> {
  const kept = writers.get(endpoint);
  if (kept) return kept;
  const { api } = await APIS[endpoint.dialect]();
  const writer = { api, model: api.model(endpoint, WRITE_ONLY) };
  writers.set(endpoint, writer);
  return writer;
}

/** A stored reply as the turn that goes back to its provider. */
export async function replyTurn(dialect: DialectName, response: JsonObject): Promise<Turn> {
  return { role: 'assistant', items: (await APIS[dialect]()).api.replyItems(response) ?? [] };
}

export function functionTool({ name, description, input_schema }: ModelTool): LanguageModelV3FunctionTool {
  return { type: 'function', name, description, inputSchema: input_schema };
}

export function messagesOf(turn: Turn): LanguageModelV3Message[] {
  if (turn.role === 'user') return [{ role: 'user', content: [{ type: 'text', text: turn.text }] }];
  // This holds the reply's place: see `restoreReplies`.
  if (turn.role === 'assistant')
    return turn.items.length > 0 ? [{ role: 'assistant', content: [{ type: 'text', text: 'reply' }] }] : [];
  const content = turn.answers.map(
    ({ id, name, text, is_error }): LanguageModelV3ToolResultPart => ({
      type: 'tool-result',
      // Where a call came without an id, as Gemini's may, its result has none.
      toolCallId: (id ?? undefined) as string,
      toolName: name,
      output: { type: is_error ? 'error-text' : 'text', value: text },
    }),
  );
  return [{ role: 'tool', content }];
}

export function promptOf({ system, turns }: ModelCall, write = messagesOf): LanguageModelV3Message[] {
  return [...(system ? [{ role: 'system', content: system } as const] : []), ...turns.flatMap(write)];
}

/**
 * Earlier replies go back as the provider wrote them. The packages would rebuild them from the fields that they know,
 * and lose others that servers insist on, such as OpenRouter's `reasoning_details` and DeepSeek's reasoning items.
 */
function restoreReplies(conversation: unknown, turns: readonly Turn[]): unknown[] {
  const replies = turns.flatMap((turn) => (turn.role === 'assistant' && turn.items.length > 0 ? [turn.items] : []));
  let next = 0;
  return asArray(conversation).flatMap((entry) => {
    const { role } = asObject(entry);
    return role === 'assistant' || role === 'model' ? replies[next++] : [entry];
  });
}

/**
 * Has the API's package write a request, by its rules for that model. The package sends nothing and reads no reply:
 * it would reject those of the many servers that keep to an API only roughly.
 */
export async function writeRequest(
  usual: Endpoint,
  whole: ModelCall,
  refused: ReadonlySet<Feature>,
): Promise<WrittenRequest> {
  const endpoint = (refused.has('api') && usual.other) || usual;
  const { api, model } = await writerFor(endpoint);
  const { call, used } = withoutRefused(whole, refused);
  if (endpoint.other) used.push('api');
  const plan = api.plan(call, endpoint, refused);
  const writing = model.doGenerate({
    prompt: promptOf(call),
    tools: call.tools.map(functionTool),
    toolChoice: call.force_tool === undefined ? undefined : { type: 'tool', toolName: call.force_tool },
    temperature: call.temperature,
    maxOutputTokens: call.max_output_tokens,
    ...plan.options,
  });
  const written: unknown = await writing.then(null, (thrown: unknown) => thrown);
  if (!(written instanceof Written)) throw written;
  const { 'anthropic-version': version, 'anthropic-beta': beta } = written.init.headers as Outgoing['headers'];
  const request: Outgoing = {
    dialect: endpoint.dialect,
    url: written.url + endpoint.query,
    headers: { 'anthropic-version': version, 'anthropic-beta': beta },
    body: JSON.parse(String(written.init.body)),
  };
  request.body[api.conversation] = restoreReplies(request.body[api.conversation], call.turns);
  plan.finish?.(request);

  const sent = plan.sent?.(request.body) ?? {};
  const changed = SETTINGS.flatMap((setting) =>
    setting in sent && call[setting] !== undefined && sent[setting] !== call[setting]
      ? { setting, sent: sent[setting] }
      : [],
  );
  const { force_tool: forced } = { ...call, ...sent };
  return { ...request, api, used: [...used, ...(plan.used ?? [])], changed, forced };
}
