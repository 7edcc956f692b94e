import { groupBy } from '@/core/group-by';
import { asObject, asText, isObject, type JsonObject } from '@/core/json';
import type { ToolCall, ToolDefinition } from '@/core/records/capture';
import { HTTP_REQUEST, READ_SKILL } from '@/core/records/tool-names';
import { MASK } from '@/core/secrets/rule';
import { capText } from '@/core/tools/cap-text';
import { httpArgumentsSchema } from '@/core/tools/http-arguments';
import { type Mock, type MockReply, mockSchema } from '@/core/tools/mock';

/** A run cuts a result here by default. */
const LONGEST_RESULT = 50_000;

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

export function callSignature({ name, arguments: given }: Call): string {
  return `${name} ${JSON.stringify(asMatch(given))}`;
}

/** A request is known by what it asks for. Its headers are mostly credentials, which do not belong in a file. */
function matchOf({ name, arguments: given }: Call): JsonObject {
  const request = name === HTTP_REQUEST ? httpArgumentsSchema.safeParse(given).data : undefined;
  return asObject(asMatch(request ? { ...request, headers: undefined } : asObject(given)));
}

function replyOf({ name, result, error }: ToolCall): MockReply {
  const text = result === null ? undefined : capText(result, LONGEST_RESULT);
  const [head, status] = (name === HTTP_REQUEST && /^HTTP ([1-5]\d\d)(?:\s|$)/.exec(text ?? '')) || [];
  if (head) return { status: Number(status), result: text?.slice(head.length) };
  return { result: text, error: error ?? undefined };
}

/** What the model was told of a tool, in any dialect, for one that will exist only as a mock. */
function specOf(name: string, tools: readonly ToolDefinition[]): Partial<Mock> {
  const whole = asObject(tools.find((tool) => tool.name === name && name !== HTTP_REQUEST)?.definition);
  const spec = asObject(whole.function ?? whole);
  const schema = spec.input_schema ?? spec.parameters ?? spec.parametersJsonSchema;
  return { description: asText(spec.description) ?? undefined, input_schema: isObject(schema) ? schema : undefined };
}

/** Canned results and nothing else: no mock passes a call through, or names a connector. */
export function mocksOf(calls: readonly ToolCall[], tools: readonly ToolDefinition[]): Mock[] {
  const described = new Set<string>();
  const alike = groupBy(
    calls.filter(({ name }) => name !== READ_SKILL),
    (call) => callSignature({ name: call.name, arguments: matchOf(call) }),
  );
  const mocks = [...alike.values()].map((repeats): Mock => {
    const call = repeats[0] as ToolCall;
    const replies = repeats.map(replyOf);
    const varies = repeats.some(({ result }) => result !== call.result);
    const spec = described.has(call.name) ? {} : specOf(call.name, tools);
    described.add(call.name);
    return { tool: call.name, match: matchOf(call), ...(varies ? { sequence: replies } : replies[0]), ...spec };
  });
  // The first that matches answers, and one with fewer arguments also matches a call with more.
  const detail = ({ match = {} }: Mock): number => Object.keys(match).length;
  return mocks.filter((mock) => mockSchema.safeParse(mock).success).sort((a, b) => detail(b) - detail(a));
}

/** A new call that fails against recorded results has met no mock, or the recorded error of another call. */
export function unansweredCalls(baseline: readonly ToolCall[], candidate: readonly ToolCall[]): string[] {
  const known = new Set(baseline.map(callSignature));
  const open = candidate.filter(
    (call) => call.error !== null && call.name !== READ_SKILL && !known.has(callSignature(call)),
  );
  return [...new Set(open.map((call) => `${call.name} ${asText(matchOf(call).url) ?? JSON.stringify(matchOf(call))}`))];
}
