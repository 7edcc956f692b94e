import { asArray, asObject } from '@/core/json';
import type { Turn } from '@/core/models/model-call';
import { versioned, type Wire } from './wire';

function contentsOf(turn: Turn): unknown[] {
  if (turn.role === 'user') return [{ role: 'user', parts: [{ text: turn.text }] }];
  if (turn.role === 'assistant') return turn.items.length > 0 ? [{ role: 'model', parts: turn.items }] : [];
  const parts = turn.answers.map(({ id, name, text, is_error }) => ({
    functionResponse: { id: id ?? undefined, name, response: is_error ? { error: text } : { output: text } },
  }));
  return [{ role: 'user', parts }];
}

export const geminiWire: Wire = {
  url: ({ base_url, model }) =>
    `${versioned(base_url, 'v1beta')}/models/${encodeURIComponent(model.replace(/^models\//, ''))}:generateContent`,
  headers: (key) => ({ 'x-goog-api-key': key }),
  body: (call) => {
    // `parameters` takes only a subset of OpenAPI, which the schemas of MCP tools seldom keep to.
    const functionDeclarations = call.tools.map(({ name, description, input_schema }) => ({
      name,
      description,
      parametersJsonSchema: input_schema,
    }));
    return {
      systemInstruction: call.system ? { parts: [{ text: call.system }] } : undefined,
      contents: call.turns.flatMap(contentsOf),
      tools: functionDeclarations.length > 0 ? [{ functionDeclarations }] : undefined,
      toolConfig: call.force_tool && {
        functionCallingConfig: { mode: 'ANY', allowedFunctionNames: [call.force_tool] },
      },
      generationConfig: { temperature: call.temperature, maxOutputTokens: call.max_output_tokens },
    };
  },
  replyItems: ({ candidates, promptFeedback }) =>
    candidates || promptFeedback ? asArray(asObject(asObject(asArray(candidates)[0]).content).parts) : null,
};
