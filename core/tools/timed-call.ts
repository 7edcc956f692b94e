import { jsonText } from '@/core/dialects/parts';
import { isObject } from '@/core/json';
import type { ToolCall } from '@/core/records/capture';
import type { NestedCall } from '@/core/records/inner-calls';
import { excerpt } from '@/core/text';
import { failedCall, type ToolSource } from './tool-source';

/** Makes a call that a model asked for, and gives it as a capture holds it. */
export async function timedCall(
  { id, name, arguments: args }: Pick<ToolCall, 'id' | 'name' | 'arguments'>,
  tools: Pick<ToolSource, 'call'>,
  signal?: AbortSignal,
): Promise<NestedCall> {
  const started = performance.now();
  // The text of the result has the structured one in it, cut to the benchmark's limit.
  const { structured: _, ...outcome } = isObject(args)
    ? await tools.call(name, args, signal)
    : failedCall(`the arguments are not a JSON object: ${excerpt(jsonText(args), 200)}`);
  const duration_ms = Math.round(performance.now() - started);
  return { id, name, arguments: args, ...outcome, duration_ms, duration_estimated: false };
}
