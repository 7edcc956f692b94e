import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { asArray, asObject } from '@/core/json';
import { type ReasoningEffort, THINKING_BUDGETS } from '@/core/models/model-call';
import type { Api } from './write-request';

const LEVELS = { none: 'minimal', xhigh: 'high', max: 'high' } as Record<ReasoningEffort, string | undefined>;

function thinking(model: string, effort: ReasoningEffort): Record<string, string | number> {
  if (/gemini-2\b/.test(model)) return { thinkingBudget: THINKING_BUDGETS[effort] };
  return { thinkingLevel: LEVELS[effort] ?? effort };
}

export const api: Api = {
  model: ({ provider, model, base_url }, settings) =>
    createGoogleGenerativeAI({
      ...settings,
      ...(provider.cloud === 'vertex'
        ? { name: 'google.vertex.chat', baseURL: `${base_url}/publishers/google` }
        : { baseURL: base_url }),
    }).chat(encodeURIComponent(model.replace(/^models\//, ''))),
  plan({ tools, reasoning_effort }, { model }) {
    return {
      options: {
        tools: tools.map(({ name }) => ({ type: 'function', name, inputSchema: {} })),
        providerOptions: reasoning_effort && { google: { thinkingConfig: thinking(model, reasoning_effort) } },
      },
      // The package would convert each schema for `parameters`. That loses its limits and defaults, and keeps what
      // Gemini refuses there, such as an array with no `items`. `parametersJsonSchema` takes a schema as it is.
      finish({ body }) {
        const functionDeclarations = tools.map(({ name, description, input_schema }) => ({
          name,
          description,
          parametersJsonSchema: input_schema,
        }));
        if (tools.length > 0) body.tools = [{ functionDeclarations }];
      },
    };
  },
  conversation: 'contents',
  replyItems({ candidates, promptFeedback }) {
    if (!candidates && !promptFeedback) return null;
    const parts = asArray(asObject(asObject(asArray(candidates)[0]).content).parts);
    return parts.length > 0 ? [{ role: 'model', parts }] : [];
  },
};
