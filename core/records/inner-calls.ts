// A capture lists the calls that `run_code` made directly after it, marked `from_code`, so that scores and assertions
// treat them like any other. What follows the conversation needs them under their code instead.
import { asObject } from '@/core/json';
import type { ToolCall } from './capture';
import { RUN_CODE } from './tool-names';

export interface NestedCall extends ToolCall {
  /** The calls that its code made, in the order in which they began. */
  inner?: ToolCall[];
}

/** The calls that the model asked for, each with those that its code made. */
export function nestCalls(calls: readonly ToolCall[]): NestedCall[] {
  const nested: NestedCall[] = [];
  let inner: ToolCall[] | undefined;
  for (const call of calls) {
    const parent = nested.at(-1);
    if (!call.from_code || !parent) {
      nested.push(call);
      inner = undefined;
    } else if (inner) inner.push(call);
    else {
      inner = [call];
      nested[nested.length - 1] = { ...parent, inner };
    }
  }
  return nested;
}

export function flattenCalls(calls: readonly NestedCall[]): ToolCall[] {
  return calls.flatMap(({ inner = [], ...call }) => [call, ...inner]);
}

/** The code of a call to `run_code`. Null for any other call, and for another tool of that name, which is never `own`. */
export function codeOf({ name, arguments: given, own, error }: ToolCall): string | null {
  const { code } = asObject(given);
  return name === RUN_CODE && typeof code === 'string' && (own || error !== null) ? code : null;
}
