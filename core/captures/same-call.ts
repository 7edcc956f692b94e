import { isLog, type Origin } from '@/core/records/record';

/** What is needed to tell whether two captures of one team are the same model call. */
export interface CallIdentity {
  id: string;
  origin: Origin;
  indirect: boolean;
  response_key: bigint | null;
  duplicate_id: string | null;
  model: string | null;
  requested_model: string | null;
  input_tokens: number | null;
  output_tokens: number | null;
  timestamp: Date;
  duration_ms: number | null;
}

/** How far a log's time may lie from the gateway's: clocks differ, and a log may be written after the tools ran. */
export const SAME_CALL_WINDOW_MS = 120_000;

/** Whether two records that share a response id are one call. Equal ids alone are not enough: mocks repeat them. */
export function sameByResponse(a: CallIdentity, b: CallIdentity): boolean {
  if (isLog(a.origin) || isLog(b.origin)) {
    return a.origin !== b.origin && [a, b].every(({ origin }) => origin === 'gateway' || isLog(origin));
  }
  return (a.indirect || b.indirect) && a.input_tokens !== null && b.input_tokens !== null;
}

/** How far the time of a log's entry lies outside the other record of its call. */
function timeApart(call: CallIdentity, log: CallIdentity): number {
  const sinceStart = log.timestamp.getTime() - call.timestamp.getTime();
  return Math.max(0, -sinceStart, sinceStart - (call.duration_ms ?? 0));
}

/** Where a relay has given several replies one id, only their prompts' sizes and times tell which is which. */
export function sameDespiteReuse(call: CallIdentity, log: CallIdentity): boolean {
  if (call.duplicate_id === log.id) return true;
  return call.input_tokens === log.input_tokens && timeApart(call, log) <= SAME_CALL_WINDOW_MS;
}

/** A log may hold the name that was asked for, where the reply adds a date or names the model behind an alias. */
function sameModel(gateway: CallIdentity, log: CallIdentity): boolean {
  const undated = (name: string | null): string | undefined => name?.replace(/-(\d{4}-\d\d-\d\d|\d{8})$/, '');
  return undated(gateway.model) === undated(log.model) || (log.model !== null && log.model === gateway.requested_model);
}

/** How far apart in time a gateway capture and a log entry are, if they can be one call; else null. */
export function sameCallDistance(gateway: CallIdentity, log: CallIdentity): number | null {
  if (gateway.duplicate_id !== null) return gateway.duplicate_id === log.id ? -1 : null;
  if (gateway.response_key !== null && log.response_key !== null) return null;
  if (gateway.input_tokens === null || gateway.input_tokens !== log.input_tokens) return null;
  if (gateway.output_tokens !== log.output_tokens || !sameModel(gateway, log)) return null;
  const distance = timeApart(gateway, log);
  return distance <= SAME_CALL_WINDOW_MS ? distance : null;
}
