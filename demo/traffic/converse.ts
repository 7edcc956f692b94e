import { type JsonObject, tryParseJson } from '@/core/json';
import type { ToolCall } from '@/core/records/capture';
import type { Toolbox } from '@/core/tools/toolbox';
import { type ChatResponse, complete, type Stamp } from '@/demo/model/complete';

export interface Agent {
  model: string;
  system_prompt: string;
  /** Sent again before each of the user's turns. */
  reminder?: string;
  toolbox: Toolbox;
  max_tokens?: number;
}

export interface ModelCall {
  request: JsonObject;
  response: ChatResponse;
  tool_calls: (ToolCall & { id: string })[];
}

/**
 * An agent's side of a conversation, one model call at a time. The model is called in this process, where each reply
 * can be given a date in the past; the tools are the real ones. An error from the model ends the conversation.
 */
export async function* converse(agent: Agent, turns: string[], stamp: () => Stamp): AsyncGenerator<ModelCall> {
  const { model, max_tokens, toolbox } = agent;
  const trial = toolbox.forTrial();
  const tools = trial.tools.map(({ name, description, input_schema }) => ({
    type: 'function',
    function: { name, description, parameters: input_schema },
  }));
  const messages: object[] = [{ role: 'system', content: `${agent.system_prompt}\n\n${toolbox.skill_listing}` }];

  for (const turn of turns) {
    if (agent.reminder) messages.push({ role: 'system', content: agent.reminder });
    messages.push({ role: 'user', content: turn });
    for (let answered = false; !answered; ) {
      const request = { model, max_tokens, tools, messages: [...messages] };
      const response = complete(request, stamp());
      if (response.status !== 200) return yield { request, response, tool_calls: [] };
      const [{ message }] = response.body.choices;
      messages.push(message);
      const tool_calls: ModelCall['tool_calls'] = [];
      for (const { id, function: called } of message.tool_calls ?? []) {
        const sent = tryParseJson(called.arguments);
        const { result, error } = await trial.call(called.name, sent);
        messages.push({ role: 'tool', tool_call_id: id, content: result });
        const call = { id, name: called.name, arguments: sent, result, error };
        tool_calls.push({ ...call, duration_ms: null, duration_estimated: false });
      }
      answered = tool_calls.length === 0;
      yield { request, response, tool_calls };
    }
  }
}
