import { createOpenAI } from '@ai-sdk/openai';
import { asObject } from '@/core/json';
import { isOpenAiReasoner } from '@/core/models/model-name';
import { type Api, functionTool } from './write-request';

export const api: Api = {
  model: ({ model, base_url }, settings) => createOpenAI({ ...settings, baseURL: base_url }).responses(model),
  plan({ system, tools, reasoning_effort }, { provider, model }, refused) {
    // An Azure deployment has any name, so only its refusal tells that it does not reason.
    const mayReason = isOpenAiReasoner(model) || provider.cloud === 'azure';
    const isStateless = mayReason && !refused.has('encrypted_reasoning');
    const openai = {
      instructions: system,
      systemMessageMode: 'remove',
      reasoningEffort: reasoning_effort,
      // The package would withhold the effort from any model whose name it does not know.
      forceReasoning: reasoning_effort === undefined || /^gpt-[34]/.test(model) ? undefined : true,
      ...(isStateless && { store: false, include: ['reasoning.encrypted_content'] }),
    };
    return {
      options: {
        // Strict mode, this API's default, would make every optional argument required.
        tools: tools.map((tool) => ({ ...functionTool(tool), strict: false })),
        providerOptions: { openai },
      },
      used: isStateless ? ['encrypted_reasoning'] : [],
      sent: ({ temperature, reasoning }) => ({ temperature, reasoning_effort: asObject(reasoning).effort }),
    };
  },
  conversation: 'input',
  replyItems: ({ output }) => (Array.isArray(output) ? output : null),
};
