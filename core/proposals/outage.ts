import type { Benchmark } from '@/core/benchmarks/benchmark';
import { normaliseError } from '@/core/failures/cause';
import { asObject, asText } from '@/core/json';
import type { ToolCall } from '@/core/records/capture';
import { HTTP_REQUEST, READ_SKILL } from '@/core/records/tool-names';
import { RunStop } from '@/core/runs/run-stop';
import { isFullyMocked } from '@/core/tools/with-mocks';
import type { TrialActivity } from './trial-activity';

/** A test could not be finished because something that the skill calls is down. It says nothing of the edit. */
export class Outage extends RunStop {
  constructor(service: string, evidence: string) {
    super('error', `${service} seems to be down: ${evidence}. Nothing is held against the edit; try again later.`);
  }
}

/** A service has failed every call from the start, in the way that it might if the skill called it wrongly. */
export class PossibleOutage extends Outage {
  readonly evidence: string;

  constructor(service: string, error: string | null) {
    super(service, `every call to it gets "${error}", unless the skill calls it wrongly with and without the edit`);
    this.evidence = `With this edit, every call to ${service} still got "${error}".`;
  }
}

/** A call to something outside the agent, and how it went. */
export interface ServiceCall {
  tool: string;
  /** The address of an HTTP request up to its path, or else the tool's name. */
  service: string;
  /** Without ids and values, so that it is the same from call to call. Null if the call worked. */
  error: string | null;
  /** The error says that the service did not serve the call, rather than that the call was wrong. */
  unavailable: boolean;
}

export type PromptCall = ServiceCall & { prompt_id: string };

const NO_CONNECTION =
  /\b(ECONN(REFUSED|RESET)|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|connection (refused|reset|closed)|failed to connect|could not resolve host|fetch failed)\b/i;
const NOT_SERVED =
  /^The request failed:|\b(HTTP|status):? (408|429|5\d\d)\b|\b(timed out|not connected|service unavailable|bad gateway|rate limit)/i;

export function serviceCallsOf(calls: readonly ToolCall[]): ServiceCall[] {
  return calls.flatMap(({ name, arguments: args, error, own }): ServiceCall | [] => {
    if (name === READ_SKILL) return [];
    const url = name === HTTP_REQUEST ? asText(asObject(args).url) : null;
    const service = /^\$\{?\w+\}?|^https?:\/\/[^/?#]+/.exec(url ?? '')?.[0].replace(/[{}]|(?<=\/\/).*@/g, '') ?? name;
    const isRefusal = /^HTTP 4(?!08|29)/.test(error ?? '');
    const unavailable = error !== null && !isRefusal && (NO_CONNECTION.test(error) || (!own && NOT_SERVED.test(error)));
    // An agent's own commands fail all the time, as when a search finds nothing.
    const counts = error !== null && (unavailable || !own);
    return { tool: name, service, error: counts ? normaliseError(error, args) : null, unavailable };
  });
}

/** The calls of these trials that reached a real service. A mock is never down. */
export function realCalls(
  activity: readonly TrialActivity[],
  benchmark: Pick<Benchmark, 'prompts' | 'mocks'>,
): PromptCall[] {
  const mocks = new Map(benchmark.prompts.map(({ id, mocks }) => [id, [...mocks, ...benchmark.mocks]]));
  return activity.flatMap(({ trial: { prompt_id }, calls }) =>
    calls
      .filter(({ tool }) => !isFullyMocked(tool, mocks.get(prompt_id) ?? []))
      .map((call) => ({ ...call, prompt_id })),
  );
}

/** A service may always be unavailable for some records, so such an error is usual only for the prompts that met it. */
function errorKey({ service, error, unavailable, prompt_id }: PromptCall): string {
  return JSON.stringify([service, error, unavailable && prompt_id]);
}

/** The failed calls whose errors the `earlier` calls did not meet. */
export function newErrors(calls: readonly PromptCall[], earlier: readonly PromptCall[]): PromptCall[] {
  const known = new Set(earlier.map(errorKey));
  return calls.filter((call) => call.error !== null && !known.has(errorKey(call)));
}

/** The calls to services that served none of them. */
export function neverServed(calls: readonly PromptCall[]): PromptCall[] {
  const served = new Set(calls.filter(({ unavailable }) => !unavailable).map(({ service }) => service));
  return calls.filter(({ service }) => !served.has(service));
}

/** A service that cannot be reached is down. One that answers with a 500, or too slowly, may just have been called wrongly. */
export function isUnreachable({ error }: ServiceCall): boolean {
  return error !== null && (NO_CONNECTION.test(error) || error.startsWith('The request failed:'));
}
