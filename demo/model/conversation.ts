import { asArray, asObject, asText, type JsonObject, tryParseJson } from '@/core/json';

/** A tool call that has had its result. */
export interface Step {
  tool: string;
  arguments: JsonObject;
  result: string;
}

export interface Conversation {
  system: string;
  /** What the user said, newest first. */
  prompts: string[];
  /** The steps taken for earlier prompts. */
  earlier: Step[];
  /** The steps taken since the newest prompt. */
  steps: Step[];
  /** The names of the tools on offer. */
  tools: Set<unknown>;
}

export function readConversation(request: JsonObject): Conversation {
  const tools = new Set(asArray(request.tools).map((tool) => asObject(asObject(tool).function).name));
  const conversation: Conversation = { system: '', prompts: [], earlier: [], steps: [], tools };
  const calls = new Map<unknown, JsonObject>();
  for (const message of asArray(request.messages).map(asObject)) {
    const text = textOf(message.content);
    if (message.role === 'user') {
      conversation.prompts.unshift(text);
      conversation.earlier.push(...conversation.steps.splice(0));
    } else if (message.role === 'assistant') {
      for (const call of asArray(message.tool_calls).map(asObject)) calls.set(call.id, asObject(call.function));
    } else if (message.role === 'tool') {
      const call = asObject(calls.get(message.tool_call_id));
      const sent = asObject(tryParseJson(String(call.arguments)));
      conversation.steps.push({ tool: String(call.name), arguments: sent, result: text });
    } else {
      conversation.system += `${text}\n`;
    }
  }
  return conversation;
}

function textOf(content: unknown): string {
  const parts = asArray(content).map((part) => asText(asObject(part).text) ?? '');
  return asText(content) ?? parts.join('\n');
}

/** What the model does next: it speaks, or calls one tool. */
export type Turn = { text: string } | { tool: string; arguments: JsonObject };
