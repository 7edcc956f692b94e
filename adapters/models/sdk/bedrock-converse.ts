import { createAmazonBedrock } from '@ai-sdk/amazon-bedrock';
import { asArray, asObject, isObject, type JsonObject } from '@/core/json';
import type { Api } from './write-request';

/** The package shortens the ids in results for Mistral's models, and a call's id must be that of its result. */
function withIdsOfResults(message: JsonObject, next: JsonObject): JsonObject {
  const ids = asArray(next.content).flatMap((block) => asObject(asObject(block).toolResult).toolUseId ?? []);
  const content = asArray(message.content)
    .map(asObject)
    .map((block) => (isObject(block.toolUse) ? { toolUse: { ...block.toolUse, toolUseId: ids.shift() } } : block));
  return { ...message, content };
}

export const api: Api = {
  model: ({ model, base_url }, settings) => createAmazonBedrock({ ...settings, baseURL: base_url })(model),
  plan({ reasoning_effort: effort }) {
    const maxReasoningEffort = effort === 'none' ? undefined : effort === 'minimal' ? 'low' : effort;
    return {
      options: { providerOptions: maxReasoningEffort && { bedrock: { reasoningConfig: { maxReasoningEffort } } } },
      sent: ({ inferenceConfig, toolConfig }) => ({
        force_tool: asObject(asObject(asObject(toolConfig).toolChoice).tool).name,
        temperature: asObject(inferenceConfig).temperature,
        reasoning_effort: maxReasoningEffort && effort,
      }),
      finish({ body }) {
        const messages = asArray(body.messages).map(asObject);
        body.messages = messages.map((message, index) => withIdsOfResults(message, asObject(messages[index + 1])));
      },
    };
  },
  conversation: 'messages',
  replyItems({ output }) {
    const { content } = asObject(asObject(output).message);
    if (!Array.isArray(content)) return null;
    return content.length > 0 ? [{ role: 'assistant', content }] : [];
  },
};
