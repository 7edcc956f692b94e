import { asArray, asNumber, asObject, asText, type JsonObject } from '@/core/json';
import { NEXT_STEP_NOTE } from '@/core/runs/next-step-agent';
import { act } from './agent/act';
import { countStock } from './agent/count-stock';
import { takeNextStep } from './agent/next-step';
import { type Conversation, readConversation, type Turn } from './conversation';
import { writeTests } from './drafter';
import { judge } from './judge';
import { propose } from './proposer/propose';
import { markCorrections } from './reviewer';

export const CONTEXT_WINDOW = 128_000;

export interface AssistantMessage {
  role: 'assistant';
  content: string | null;
  tool_calls?: { id: string; type: 'function'; function: { name: string; arguments: string } }[];
}

export interface Completion {
  id: string;
  object: 'chat.completion';
  created: number;
  model: string;
  choices: [{ index: 0; message: AssistantMessage; finish_reason: 'stop' | 'tool_calls' }];
  usage: ChatUsage;
}

export type ChatResponse = { status: 200; body: Completion } | { status: 400 | 404; body: JsonObject };

/** The parts of a reply that do not follow from the request. Replies that shared an id would be taken for one call. */
export interface Stamp {
  id: string;
  time: number;
}

export function complete(request: JsonObject, stamp: Stamp): ChatResponse {
  const model = asText(request.model) ?? '';
  if (!model.startsWith('simulated')) {
    return refuse(404, 'model_not_found', `"${model}" is not served here: model names start with "simulated".`);
  }
  if (asArray(request.messages).length === 0) {
    return refuse(400, 'invalid_request', '"messages" must be a list of at least one message.');
  }
  const wanted = promptTokens(request) + (asNumber(request.max_completion_tokens ?? request.max_tokens) ?? 0);
  if (wanted > CONTEXT_WINDOW) {
    const message = `This model's maximum context length is ${CONTEXT_WINDOW} tokens, but ${wanted} were requested.`;
    return refuse(400, 'context_length_exceeded', message);
  }
  const turn = nextTurn(readConversation(request));
  return {
    status: 200,
    body: {
      id: `chatcmpl-${stamp.id}`,
      object: 'chat.completion',
      created: Math.floor(stamp.time / 1000),
      model,
      choices: [{ index: 0, message: messageFor(turn, stamp), finish_reason: 'text' in turn ? 'stop' : 'tool_calls' }],
      usage: usageOf(request, turn),
    },
  };
}

export function refuse(status: 400 | 404, code: string, message: string): ChatResponse {
  return { status, body: { error: { message, type: 'invalid_request_error', code } } };
}

function nextTurn(conversation: Conversation): Turn {
  if (conversation.tools.has('propose_edits')) return propose(conversation);
  if (conversation.tools.has('write_tests')) return writeTests(conversation);
  if (conversation.tools.has('mark_corrections')) return markCorrections(conversation);
  if (conversation.system.includes(NEXT_STEP_NOTE)) return takeNextStep(conversation);
  return judge(conversation) ?? countStock(conversation) ?? act(conversation);
}

function messageFor(turn: Turn, stamp: Stamp): AssistantMessage {
  if ('text' in turn) return { role: 'assistant', content: turn.text };
  const call = { name: turn.tool, arguments: JSON.stringify(turn.arguments) };
  return {
    role: 'assistant',
    content: null,
    tool_calls: [{ id: `call_${stamp.id}`, type: 'function', function: call }],
  };
}

interface ChatUsage {
  prompt_tokens: number;
  completion_tokens: number;
  total_tokens: number;
  prompt_tokens_details: { cached_tokens: number };
}

const SMALLEST_CACHED = 1024;
const CACHE_STEP = 128;

/** The simulated model's tokens are four characters long. */
function tokensIn(value: unknown): number {
  return Math.ceil(JSON.stringify(value).length / 4);
}

function promptTokens(request: JsonObject): number {
  return tokensIn([request.tools, request.messages]);
}

/** What came before the model's last turn must have been sent once already, so it counts as cached. */
function usageOf(request: JsonObject, turn: Turn): ChatUsage {
  const messages = asArray(request.messages);
  const lastTurn = messages.findLastIndex((message) => asObject(message).role === 'assistant');
  const seen = lastTurn < 0 ? 0 : promptTokens({ ...request, messages: messages.slice(0, lastTurn) });
  const prompt_tokens = promptTokens(request);
  const completion_tokens = tokensIn(turn);
  return {
    prompt_tokens,
    completion_tokens,
    total_tokens: prompt_tokens + completion_tokens,
    prompt_tokens_details: { cached_tokens: seen < SMALLEST_CACHED ? 0 : seen - (seen % CACHE_STEP) },
  };
}
