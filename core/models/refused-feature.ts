import type { ModelCall } from './model-call';

/** The parts of a request that it can do without, each with the words by which providers name it in a refusal. */
const NAMED_BY = {
  api: /\/responses\b|responses api|OperationNotSupported|operation is unsupported|"model not supported/i,
  max_tokens: /max_completion_tokens/,
  temperature: /temperature/i,
  force_tool: /tool_?choice|function.?calling.?(?:config|mode)/i,
  deferred_tools: /defer_loading|tool_reference|tool-search/,
  prompt_caching: /cache_control|prompt caching/i,
  encrypted_reasoning: /encrypted.content/i,
  reasoning_effort: /effort|thinking|reasoning/i,
  max_output_tokens: /max.?(?:output.?|completion.?)?tokens|maximum tokens/i,
} as const;

export type Feature = keyof typeof NAMED_BY;

/** The features that a benchmark sets, and whose loss its author is told of. */
export const SETTINGS = ['temperature', 'reasoning_effort', 'max_output_tokens'] as const;
export type Setting = (typeof SETTINGS)[number];

/** Which of the features that a request used does the provider's refusal name? */
export function refusedFeature(status: number, body: string, used: readonly Feature[]): Feature | null {
  if (![400, 404, 422].includes(status)) return null;
  return (Object.keys(NAMED_BY) as Feature[]).find((name) => used.includes(name) && NAMED_BY[name].test(body)) ?? null;
}

const OPTIONS = [...SETTINGS, 'force_tool'] as const;

/** The call less its refused options, and the options that are left. */
export function withoutRefused(call: ModelCall, refused: ReadonlySet<Feature>): { call: ModelCall; used: Feature[] } {
  const left = { ...call };
  for (const option of OPTIONS) if (refused.has(option)) left[option] = undefined;
  return { call: left, used: OPTIONS.filter((option) => left[option] !== undefined) };
}
