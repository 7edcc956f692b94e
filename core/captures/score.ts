import { worstFailure } from '@/core/clients/diagnose';
import { asArray } from '@/core/json';
import type { AssertionResult, Failure, Scores, ToolCall } from '@/core/records/capture';
import { excerpt } from '@/core/text';

const QUICK_MS = 1000;
const SLOW_MS = 30_000;
const FAILURE_LENGTH = 240;

interface Scorable {
  tool_calls: ToolCall[];
  assertions: AssertionResult[];
  /** The provider's error, or whatever else ended the capture early. */
  error?: string | null;
  is_trial?: boolean;
}

/** What follows the status line, or follows the status where JSON shares its line. */
function httpBody(result: string): string {
  const lineEnd = result.indexOf('\n');
  return (lineEnd < 0 ? result.replace(/^[^{["]*/, '') : result.slice(lineEnd)).trim();
}

export function isEmpty({ name, result }: ToolCall): boolean {
  const body = name === 'http_request' && result?.startsWith('HTTP ') ? httpBody(result) : result;
  return body === '' || body === '{}';
}

function scoreToolCall(call: ToolCall, duration: number | null = call.duration_ms): number {
  if (call.own) return 1;
  if (call.error !== null) return 0;
  if (isEmpty(call)) return 0.3;
  if (duration === null || duration <= QUICK_MS) return 1;
  return duration > SLOW_MS ? 0.2 : (SLOW_MS - duration) / (SLOW_MS - QUICK_MS);
}

function meanScore(calls: ToolCall[], score: (call: ToolCall) => number): number {
  return calls.length === 0 ? 1 : calls.reduce((sum, call) => sum + score(call), 0) / calls.length;
}

/** The tools without which an assertion cannot pass. */
export function requiredTools({ type, tool, tools, times, times_min, times_max }: AssertionResult): unknown[] {
  switch (type) {
    case 'tool_called':
      // An upper bound alone is met by no call at all.
      return (times ?? times_min ?? (times_max === undefined ? 1 : 0)) === 0 ? [] : [tool];
    case 'tool_arguments':
    case 'tool_result_contains':
      return [tool];
    case 'tool_order':
      return asArray(tools);
    case 'skill_loaded':
      return ['read_skill'];
    default:
      return [];
  }
}

function assertionFactor({ assertions, tool_calls }: Scorable): number {
  const scored = assertions.filter((assertion) => typeof assertion.passed === 'boolean');
  const failed = scored.filter((assertion) => !assertion.passed);
  if (failed.length === 0) return 1;
  const called = new Set(tool_calls.flatMap(({ name, client_name }) => [name, client_name]));
  if (failed.flatMap(requiredTools).some((tool) => typeof tool === 'string' && !called.has(tool))) return 0;
  return (scored.length - failed.length) / scored.length;
}

/** What an assertion checks. An imported one may have no label, and is named by its settings. */
export function assertionLabel({ label, type, tool, value }: AssertionResult): string {
  return typeof label === 'string' ? label : [type, tool, value].filter((item) => typeof item === 'string').join(': ');
}

function failure(kind: Failure['kind'], message: string): Failure {
  return { kind, message: excerpt(message, FAILURE_LENGTH) };
}

/** Whether a call failed in a way that counts against its capture. */
export function isFailedCall({ error, own }: ToolCall): boolean {
  return error !== null && !own;
}

/** A trial that passes its assertions has recovered from whatever call failed on the way. */
export function passesAssertions(assertions: readonly AssertionResult[]): boolean {
  return assertions.some(({ passed }) => passed === true) && assertions.every(({ passed }) => passed !== false);
}

function failureOf({ error, tool_calls, assertions, is_trial }: Scorable): Failure | null {
  if (error) return failure('provider', error);
  if (is_trial && passesAssertions(assertions)) return null;
  const worst = worstFailure(tool_calls.filter(isFailedCall));
  if (worst) return failure('tool', `${worst.call.name}: ${worst.line}`);
  const assertion = assertions.find((candidate) => candidate.passed === false);
  if (!assertion) return null;
  const actual = typeof assertion.actual === 'string' && assertion.actual ? ` (got ${assertion.actual})` : '';
  return failure('assertion', `${assertionLabel(assertion)}${actual}`);
}

export function scoreCapture(capture: Scorable): Scores {
  const toolScore = meanScore(capture.tool_calls, (call) => scoreToolCall(call));
  const factor = capture.error ? 0 : assertionFactor(capture);
  return {
    tool_score: toolScore,
    score_factor: factor,
    score: toolScore * factor,
    untimed_score: meanScore(capture.tool_calls, (call) => scoreToolCall(call, null)) * factor,
    failure: failureOf(capture),
  };
}
