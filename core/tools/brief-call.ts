import type { ToolCall } from '@/core/records/capture';
import { withoutMiddle } from './cap-text';

export type BriefCall = Pick<ToolCall, 'name' | 'arguments' | 'result' | 'error' | 'from_code'>;

/** Enough to see what went wrong. The reader is often an agent, which pays for every word. */
export const BRIEF_LENGTH = 800;

/** A tool call whose texts lose their middle past `length`. Arguments that long are given as text. */
export function briefCall({ name, arguments: given, result, error, from_code }: ToolCall, length: number): BriefCall {
  const json = JSON.stringify(given ?? {});
  return {
    name,
    arguments: json.length > length ? withoutMiddle(json, length) : given,
    result: result && withoutMiddle(result, length),
    error: error && withoutMiddle(error, length),
    ...(from_code && { from_code }),
  };
}
