import { asNumber, asObject, type JsonObject } from '@/core/json';
import type { ToolCall } from '@/core/records/capture';
import { exitError } from './profiles';
import { describeError } from './tool-error';

/** What a tool part of its events or its log says came of the call. */
export function toolOutcome(part: JsonObject): Pick<ToolCall, 'result' | 'error' | 'duration_ms'> {
  const { status, output, error, metadata, time } = asObject(part.state);
  const result = String(output ?? error ?? '');
  const [start, end] = [asNumber(asObject(time).start), asNumber(asObject(time).end)];
  const { exit } = asObject(metadata);
  // A command that was stopped has no code, and a call that it could not read goes to its tool `invalid`.
  const failed = status === 'error' || exit === null || part.tool === 'invalid';
  return {
    result,
    error: failed ? describeError(result) : exitError(exit),
    duration_ms: start === null || end === null ? null : end - start,
  };
}
