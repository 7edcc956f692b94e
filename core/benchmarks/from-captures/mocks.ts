import { jsonText } from '@/core/dialects/parts';
import { groupBy } from '@/core/group-by';
import { asObject, asText, isObject, type JsonObject } from '@/core/json';
import type { Capture, ToolCall, ToolDefinition } from '@/core/records/capture';
import { EDIT_FILE, HTTP_REQUEST, READ_SKILL, WRITE_FILE } from '@/core/records/tool-names';
import { MASK } from '@/core/secrets/rule';
import { capText } from '@/core/tools/cap-text';
import { httpArgumentsSchema } from '@/core/tools/http-arguments';
import { argumentText } from '@/core/tools/match-arguments';
import { type CallPattern, type Mock, type MockReply, mockSchema } from '@/core/tools/mock';
import { matches } from '@/core/tools/with-mocks';

/** A run cuts a result here by default. */
const LONGEST_RESULT = 50_000;

/** Errors that may pass by themselves, so that an agent which meets one and tries again has done well. */
const TRANSIENT = /^HTTP (?:408|429|5\d\d)\b/;

type Call = Pick<ToolCall, 'name' | 'arguments'>;

/** Arguments in the form of a mock's `match`: keys sorted, leaves as text. A masked value is left out, since no call would ever have it. */
function asMatch(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(asMatch);
  if (!isObject(value)) return value === null ? null : String(value);
  const entries = Object.entries(value).filter(
    ([, item]) => item !== undefined && !String(asText(item)).includes(MASK),
  );
  return Object.fromEntries(entries.sort(([a], [b]) => a.localeCompare(b)).map(([key, item]) => [key, asMatch(item)]));
}

/** A request is known by what it asks for. Its headers are mostly credentials, which do not belong in a file. */
function matchOf({ name, arguments: given }: Call): JsonObject {
  const request = name === HTTP_REQUEST ? httpArgumentsSchema.safeParse(given).data : undefined;
  return asObject(asMatch(request ? { ...request, headers: undefined } : asObject(given)));
}

/** No model writes the same text twice, so a change of a file is known by the file. A failed edit also has what it sought. */
function patternOf(call: ToolCall, isExact: boolean = call.error !== null): CallPattern {
  const { path, find, patch } = asObject(call.arguments);
  const isChange = path !== undefined && (call.name === WRITE_FILE || call.name === EDIT_FILE);
  const given = isChange ? { path, ...(isExact && { find, patch }) } : call.arguments;
  // A tool that takes plain text has no arguments to match, and a masked value leaves the text around it.
  const texts = typeof given === 'string' ? [given] : Object.values(asObject(given)).map(asText);
  const partial = texts.filter((text) => text === given || (text?.includes(MASK) && call.name !== HTTP_REQUEST));
  const [contains] = partial.flatMap((text) => text?.split(MASK) ?? []).sort((a, b) => b.length - a.length);
  return { tool: call.name, match: matchOf({ ...call, arguments: given }), ...(contains && { contains }) };
}

const fits = (pattern: CallPattern, call: Call): boolean => matches(pattern, call.name, call.arguments);

/**
 * Where the very call that failed worked later: that call, and what the agent had done in between to make it work,
 * such as reading the file that it was to edit.
 */
function retryOf(failed: ToolCall, calls: readonly ToolCall[]): { retry?: ToolCall; after?: CallPattern } {
  const at = calls.indexOf(failed);
  const same = patternOf(failed);
  const retry = calls.slice(at).find((call) => call.error === null && fits(same, call));
  if (!retry || TRANSIENT.test(failed.result ?? failed.error ?? '')) return { retry };
  const values = new Set(argumentText(failed.arguments).split('\n'));
  const sharesValue = (call: Call): boolean => values.has(String(asObject(call.arguments).path));
  const between = calls.slice(at, calls.indexOf(retry)).filter(({ name, error }) => !error && name !== READ_SKILL);
  const after = [...between.filter(sharesValue), ...between.toReversed()]
    .flatMap((call) => [patternOf(call), patternOf(call, true)])
    .find((pattern) => !calls.slice(0, at + 1).some((call) => fits(pattern, call)));
  return { retry, after };
}

/** Whether a call failed through no fault of the agent's: the server was busy, or a plain second try worked. */
export function isTransient(failed: ToolCall, calls: readonly ToolCall[]): boolean {
  const { retry } = retryOf(failed, calls);
  const between = retry && calls.slice(calls.indexOf(failed), calls.indexOf(retry));
  return TRANSIENT.test(failed.result ?? failed.error ?? '') || (between?.every(({ error }) => error) ?? false);
}

function replyOf({ name, result, error }: ToolCall): MockReply {
  const text = result === null ? undefined : capText(result, LONGEST_RESULT);
  const [head, status] = (name === HTTP_REQUEST && /^HTTP ([1-5]\d\d)(?:\s|$)/.exec(text ?? '')) || [];
  if (head) return { status: Number(status), result: text?.slice(head.length) };
  return { result: text, error: error ?? undefined };
}

/** What the model was told of a tool, in any dialect, for one that will exist only as a mock. */
export function specOf(name: string, tools: readonly ToolDefinition[]): Partial<Mock> {
  const whole = asObject(tools.find((tool) => tool.name === name && name !== HTTP_REQUEST)?.definition);
  const spec = asObject(whole.function ?? whole);
  const schema = spec.input_schema ?? spec.parameters ?? spec.parametersJsonSchema;
  return { description: asText(spec.description) ?? undefined, input_schema: isObject(schema) ? schema : undefined };
}

/**
 * Canned results and nothing else: no mock passes a call through, or names a connector. `others` answer only calls
 * that are not among `calls`.
 */
export function mocksOf(
  calls: readonly ToolCall[],
  tools: readonly ToolDefinition[],
  others: readonly ToolCall[] = [],
): Mock[] {
  const failures = calls.filter(({ error }) => error !== null).map((call) => patternOf(call));
  const patternFor = (call: ToolCall): CallPattern =>
    (call.name === EDIT_FILE && failures.find((pattern) => fits(pattern, call))) || patternOf(call);
  const keyOf = (call: ToolCall): string => JSON.stringify(patternFor(call));
  const known = new Set(calls.map(keyOf));
  const all = [...calls, ...others.filter((call) => !known.has(keyOf(call)))].filter(({ name }) => name !== READ_SKILL);
  const mocks = [...groupBy(all, keyOf).values()].flatMap((repeats): Mock[] => {
    const pattern = patternFor(repeats[0] as ToolCall);
    const failed = repeats.find(({ error }) => error !== null);
    const { retry, after } = failed ? retryOf(failed, calls) : {};
    const answering = (some: ToolCall[]): Partial<Mock> =>
      some.some(({ result }) => result !== some[0]?.result)
        ? { sequence: some.map(replyOf) }
        : replyOf(some[0] as ToolCall);
    const from = retry && after ? repeats.indexOf(retry) : -1;
    if (from < 0) return [{ ...pattern, ...answering(repeats) }];
    return [
      { ...pattern, after, ...answering(repeats.slice(from)) },
      { ...pattern, ...answering(repeats.slice(0, from)) },
    ];
  });
  // The first that matches answers, and one with fewer arguments also matches a call with more.
  const detail = ({ match = {}, contains }: Mock): number => Object.keys(match).length + (contains ? 0.5 : 0);
  return mocks
    .filter((mock) => mockSchema.safeParse(mock).success)
    .sort((a, b) => detail(b) - detail(a))
    .map((mock, at, sorted) =>
      sorted.findIndex(({ tool }) => tool === mock.tool) === at ? { ...mock, ...specOf(mock.tool, tools) } : mock,
    );
}

/**
 * A trial that strays from the recorded calls meets no mock, and so never meets the error that its prompt was made
 * for. This adds that error to the first such call, for whoever is to find the cause.
 */
export function withRecordedErrors(capture: Capture, mocks: readonly Mock[]): Capture {
  const stray = capture.tool_calls.find(({ error }) => error?.startsWith('No mock of '));
  const errors = mocks.flatMap(({ tool, match, sequence, ...only }) =>
    (sequence ?? [only]).flatMap(({ result, error, status = 0 }) => {
      const output = [status >= 400 && `HTTP ${status}`, asText(result) ?? error ?? jsonText(result)].filter(Boolean);
      return error === undefined && status < 400
        ? []
        : `${tool} ${jsonText(match ?? {})} failed with: ${output.join(' ')}`;
    }),
  );
  if (!stray || errors.length === 0) return capture;
  const result = `The recorded call ${errors.join('\nThe recorded call ')}\n${stray.error}`;
  return { ...capture, tool_calls: capture.tool_calls.map((call) => (call === stray ? { ...call, result } : call)) };
}
