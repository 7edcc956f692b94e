import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { asArray, asObject, isObject, type JsonObject } from '@/core/json';
import { isOpenAiReasoner } from '@/core/models/model-name';
import type { Feature } from '@/core/models/refused-feature';
import type { Api } from './write-request';

/** Servers send blanks such as `tool_calls: []` that they refuse to be sent. */
function withoutBlanks(message: JsonObject): JsonObject {
  const filled = Object.fromEntries(
    Object.entries(message).filter(([, value]) => value !== null && !(Array.isArray(value) && value.length === 0)),
  );
  return { role: 'assistant', content: filled.tool_calls ? null : '', ...filled };
}

export const api: Api = {
  model: ({ model, base_url }, settings) =>
    createOpenAICompatible({ ...settings, name: 'chat', baseURL: base_url }).chatModel(model),
  plan(call, { provider, model }, refused) {
    const reasons = isOpenAiReasoner(model);
    const takesTemperature = !reasons || call.reasoning_effort === 'none';
    // OpenAI's reasoning models refuse `max_tokens`, and many compatible servers know no other name.
    const renames = reasons || provider.name === 'openai' || refused.has('max_tokens');
    const used: Feature[] = !renames && call.max_output_tokens !== undefined ? ['max_tokens'] : [];
    const chat = {
      reasoningEffort: call.reasoning_effort,
      max_completion_tokens: renames ? call.max_output_tokens : undefined,
    };
    return {
      options: {
        temperature: takesTemperature ? call.temperature : undefined,
        maxOutputTokens: renames ? undefined : call.max_output_tokens,
        // Checking options is a good part of the package's work.
        providerOptions: Object.values(chat).some(Boolean) ? { chat } : undefined,
      },
      used,
      sent: ({ temperature }) => ({ temperature }),
      // Some servers give a call no id, and still insist on this key in its result.
      finish({ body }) {
        for (const message of asArray(body.messages).map(asObject))
          if (message.role === 'tool') message.tool_call_id ??= '';
      },
    };
  },
  conversation: 'messages',
  replyItems(response) {
    const { message } = asObject(asArray(response.choices)[0]);
    return isObject(message) ? [withoutBlanks(message)] : null;
  },
};
