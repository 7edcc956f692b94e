import type { JsonObject } from '@/core/json';
import type { CaptureRecord } from '@/core/records/record';

export const user = (content: string): JsonObject => ({ role: 'user', content });
export const assistant = (content: string): JsonObject => ({ role: 'assistant', content });
export const toolResult = (id: string, content: string): JsonObject => ({ role: 'tool', tool_call_id: id, content });

export function callsTool(id: string, name: string, input: JsonObject = {}): JsonObject {
  const call = { id, type: 'function', function: { name, arguments: JSON.stringify(input) } };
  return { role: 'assistant', content: null, tool_calls: [call] };
}

interface ChatOptions extends CaptureRecord {
  history?: JsonObject[];
  reply?: JsonObject;
  replyId?: string;
  replyModel?: string;
  tokens?: [input: number, output: number];
}

/** One OpenAI chat call as a capture record. */
export function chatRecord(options: ChatOptions = {}): CaptureRecord {
  const {
    history = [user('Hello')],
    reply = assistant('Hi'),
    replyId,
    replyModel = 'gpt-5-mini',
    tokens = [100, 10],
    ...rest
  } = options;
  return {
    request: { model: replyModel, messages: history },
    response: {
      id: replyId,
      object: 'chat.completion',
      model: replyModel,
      choices: [{ index: 0, message: reply, finish_reason: 'stop' }],
      usage: { prompt_tokens: tokens[0], completion_tokens: tokens[1] },
    },
    ...rest,
  };
}
