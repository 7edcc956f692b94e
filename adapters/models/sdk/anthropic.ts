import { createAnthropic } from '@ai-sdk/anthropic';
import type { JSONObject, LanguageModelV3FunctionTool, LanguageModelV3Message } from '@ai-sdk/provider';
import type { Endpoint } from '@/adapters/models/endpoint';
import { asObject } from '@/core/json';
import { type ModelCall, type ReasoningEffort, THINKING_BUDGETS, type Turn } from '@/core/models/model-call';
import type { Feature } from '@/core/models/refused-feature';
import { SEARCH_TOOLS } from '@/core/records/tool-names';
import { type Api, functionTool, messagesOf, type Outgoing, promptOf } from './write-request';

/**
 * The API has no default, and thinking counts towards the limit. A model's own maximum would take a large part of its
 * context, and on Bedrock of the account's quota. Other makers' models may have far less of either.
 */
function outputLimit(model: string, effort: ReasoningEffort | undefined): number {
  if (effort === 'xhigh' || effort === 'max') return 64_000;
  return model.includes('claude-') || effort ? 32_000 : 8192;
}

/** Up to Claude 4.5, thinking is set by a budget of tokens. */
const THINKS_BY_BUDGET = /claude-(?:3|\w+-4(?:-[015]\b|-\d{8}|@|$))/;
const CANNOT_DEFER = /claude-(?:3|\w+-4(?:-[01]\b|-\d{8}|@|$))/;

/** Bedrock and Vertex take deferred tools under this flag. */
const TOOL_SEARCH_BETA = 'tool-search-tool-2025-10-19';

const CACHED = { anthropic: { cacheControl: { type: 'ephemeral' } } };

function thinking(model: string, effort: ReasoningEffort): JSONObject {
  if (effort === 'none') return { thinking: { type: 'disabled' } };
  if (THINKS_BY_BUDGET.test(model)) return { thinking: { type: 'enabled', budgetTokens: THINKING_BUDGETS[effort] } };
  return { thinking: { type: 'adaptive' }, effort: effort === 'minimal' ? 'low' : effort };
}

/** A search's result refers to the tools that it loaded, and the API takes no text beside such references. */
function withReferences(turn: Turn): LanguageModelV3Message[] {
  const messages = messagesOf(turn);
  const [message] = messages;
  if (turn.role !== 'tool' || message?.role !== 'tool' || !turn.loaded?.length) return messages;
  const search = message.content[turn.answers.findIndex(({ name, is_error }) => name === SEARCH_TOOLS && !is_error)];
  if (search?.type !== 'tool-result') return messages;
  search.output = {
    type: 'content',
    value: turn.loaded.map((toolName) => ({
      type: 'custom',
      providerOptions: { anthropic: { type: 'tool-reference', toolName } },
    })),
  };
  return messages;
}

/** Marks what all trials share, and the conversation so far if another call may follow. A write costs a quarter more. */
function markForCache(call: ModelCall, prompt: LanguageModelV3Message[], tools: LanguageModelV3FunctionTool[]): void {
  const shared = call.system ? prompt[0] : tools.at(-1);
  const goesOn = call.turns.length > 1 || (tools.length > 0 && call.force_tool === undefined);
  for (const part of [shared, goesOn ? prompt.at(-1) : undefined]) if (part) part.providerOptions = CACHED;
}

/** Bedrock and Vertex name the model in the path and the version in the body, and refuse flags that they do not know. */
function addressToCloud(request: Outgoing, { provider, model, base_url, query }: Endpoint, defers: boolean): void {
  const { model: _, ...body } = request.body;
  const name = encodeURIComponent(model);
  if (provider.cloud === 'bedrock') {
    request.url = `${base_url}/model/${name}/invoke${query}`;
    request.headers = {};
    request.body = { anthropic_version: 'bedrock-2023-05-31', ...body };
    if (defers) request.body.anthropic_beta = [TOOL_SEARCH_BETA];
  } else if (provider.cloud === 'vertex') {
    request.url = `${base_url}/publishers/anthropic/models/${name.replace('%40', '@')}:rawPredict${query}`;
    request.headers = defers ? { 'anthropic-beta': TOOL_SEARCH_BETA } : {};
    request.body = { anthropic_version: 'vertex-2023-10-16', ...body };
  }
}

export const api: Api = {
  model: ({ model, base_url }, settings) => createAnthropic({ ...settings, baseURL: base_url }).messages(model),
  plan(call, endpoint, refused) {
    const { model } = endpoint;
    const { deferred = [], reasoning_effort: effort } = call;
    // A signed thinking block is bound to the list of tools, so that list must not grow as searches load them.
    const canDefer = model.includes('claude-') && !CANNOT_DEFER.test(model) && !refused.has('deferred_tools');
    const later = canDefer ? deferred : [];
    const defers = later.length > 0;
    const names = new Set(later.map(({ name }) => name));
    const tools = call.tools.filter(({ name }) => !names.has(name)).map(functionTool);
    const prompt = promptOf(call, defers ? withReferences : messagesOf);
    const caches = !refused.has('prompt_caching');
    if (caches) markForCache(call, prompt, tools);

    const deferLoading = { providerOptions: { anthropic: { deferLoading: true } } };
    const used: Feature[] = ['max_output_tokens'];
    if (caches) used.push('prompt_caching');
    if (defers) used.push('deferred_tools');
    return {
      options: {
        prompt,
        tools: [...tools, ...later.map((tool) => ({ ...functionTool(tool), ...deferLoading }))],
        maxOutputTokens: refused.has('max_output_tokens')
          ? undefined
          : (call.max_output_tokens ?? outputLimit(model, effort)),
        providerOptions: effort && { anthropic: thinking(model, effort) },
      },
      used,
      sent: (body) => ({
        temperature: body.temperature,
        force_tool: asObject(body.tool_choice).name,
        max_output_tokens: Math.min(Number(body.max_tokens), call.max_output_tokens ?? 0),
        reasoning_effort:
          effort === 'none' && asObject(body.thinking).type !== 'disabled' ? asObject(body.thinking).type : effort,
      }),
      finish: (request) => addressToCloud(request, endpoint, defers),
    };
  },
  conversation: 'messages',
  replyItems({ content }) {
    if (!Array.isArray(content)) return null;
    return content.length > 0 ? [{ role: 'assistant', content }] : [];
  },
};
