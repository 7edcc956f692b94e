import type { ServerResponse } from 'node:http';

/** A text, tool calls (arguments as a string are sent as they are), or a refusal. `finish` is the finish reason. */
export type Said =
  | string
  | { text: string; finish: string }
  | { calls: [name: string, input: object | string][]; finish?: string }
  | { status: number; message?: string; headers?: Record<string, string> };

interface Billing {
  model: string;
  prompt_tokens: number;
  completion_tokens: number;
}

export function calling(tool: string, input: object | string): Said {
  return { calls: [[tool, input]] };
}

/** Answers an OpenAI chat request. `turn` keeps the ids of one conversation's calls apart. */
export function sendSaid(response: ServerResponse, said: Said, turn: number, { model, ...tokens }: Billing): void {
  response.setHeader('content-type', 'application/json');
  if (typeof said === 'object' && 'status' in said) {
    response
      .writeHead(said.status, said.headers)
      .end(JSON.stringify({ error: { message: said.message ?? 'Refused' } }));
    return;
  }
  const tool_calls =
    typeof said === 'string' || 'text' in said
      ? undefined
      : said.calls.map(([name, input], index) => ({
          id: `call_${turn}_${index}`,
          type: 'function',
          function: { name, arguments: typeof input === 'string' ? input : JSON.stringify(input) },
        }));
  const {
    text = null,
    finish = tool_calls ? 'tool_calls' : 'stop',
  }: { text?: string | null; calls?: unknown; finish?: string } = typeof said === 'string' ? { text: said } : said;
  const message = { role: 'assistant', content: text, tool_calls };
  const choices = [{ index: 0, message, finish_reason: finish }];
  const usage = { ...tokens, total_tokens: tokens.prompt_tokens + tokens.completion_tokens };
  response.end(JSON.stringify({ object: 'chat.completion', model, choices, usage }));
}
