import { asObject, isObject, tryParseJson } from '@/core/json';
import { AGENT_TOOLS, HTTP_REQUEST } from '@/core/records/tool-names';
import type { Redact } from '@/core/secrets/redact-values';
import { excerpt } from '@/core/text';
import { folderToolSpecs } from './folder-tools';
import { httpArgumentsSchema } from './http-arguments';
import { httpOutcome } from './http-outcome';
import { invalidArguments } from './invalid-arguments';
import { argumentText, hasArguments } from './match-arguments';
import type { CallPattern, Mock, MockReply } from './mock';
import { schemaOfValue } from './signatures';
import { failedCall, type ToolOutcome, type ToolSource, type ToolSpec } from './tool-source';

/** Whether these mocks keep every call to a tool away from the real one. */
export function isFullyMocked(tool: string, mocks: Mock[]): boolean {
  const own = mocks.filter((mock) => mock.tool === tool);
  return own.length > 0 && !own.some((mock) => mock.passthrough);
}

/** The tools of one trial. A tool that has mocks reaches the real system only through a `passthrough` mock. */
export function withMocks(real: ToolSource, mocks: Mock[], redact: Redact): ToolSource {
  if (mocks.length === 0) return real;
  const uses = new Map<Mock, number>();
  const waiting = new Set(mocks.filter(({ after }) => after));
  const isMocked = (name: string): boolean => mocks.some((mock) => mock.tool === name);
  const mockFor = (name: string, args: unknown): Mock | undefined =>
    mocks.find((mock) => !waiting.has(mock) && matches(mock, name, args));

  return {
    tools: [...real.tools, ...toolsOnlyMocked(mocks, real.tools)].map((tool) => withMockedOutput(tool, mocks)),
    async call(name: string, args: unknown, signal?: AbortSignal): Promise<ToolOutcome> {
      const mock = mockFor(name, args);
      for (const each of waiting) if (each.after && matches(each.after, name, args)) waiting.delete(each);
      if (!isMocked(name) || mock?.passthrough) return real.call(name, args, signal);
      if (mock === undefined) {
        const reason = `No mock of ${name} matches ${excerpt(redact(JSON.stringify(args ?? {})), 300)}`;
        return { ...failedCall(reason), withheld: 'unmocked' };
      }
      const used = uses.get(mock) ?? 0;
      uses.set(mock, used + 1);
      const reply = mock.sequence?.[Math.min(used, mock.sequence.length - 1)] ?? mock;
      // The result of a mock that asks for one `select` is what that expression kept.
      const request = mock.match?.select === undefined ? args : { ...asObject(args), select: undefined };
      return name === HTTP_REQUEST ? httpReply(reply, request, redact) : plainReply(reply);
    },
    isReadOnly: (name: string, args: unknown): boolean =>
      (isMocked(name) && !mockFor(name, args)?.passthrough) || real.isReadOnly(name, args),
  };
}

/** Code gets a mock's value as a structured result, and its text as text, whatever the real tool gives. */
function withMockedOutput(tool: ToolSpec, mocks: Mock[]): ToolSpec {
  if (tool.connector === null || !isFullyMocked(tool.name, mocks)) return tool;
  const replies = mocks.flatMap((mock): MockReply[] => (mock.tool === tool.name ? (mock.sequence ?? [mock]) : []));
  const example = replies.find(({ error }) => error === undefined)?.result;
  if (example === undefined) return tool;
  return { ...tool, output_schema: typeof example === 'string' ? undefined : schemaOfValue(example) };
}

function toolsOnlyMocked(mocks: Mock[], real: ToolSpec[]): ToolSpec[] {
  const names = new Set(mocks.map((mock) => mock.tool));
  for (const { name } of real) names.delete(name);
  return [...names].map((name) => {
    const own = mocks.filter((mock) => mock.tool === name);
    const keys = own.flatMap((mock) => Object.entries(mock.match ?? {}));
    const properties = Object.fromEntries(keys.map(([key, example]) => [key, schemaLike(example)]));
    const builtin = AGENT_TOOLS.includes(name) ? folderToolSpecs().find((spec) => spec.name === name) : undefined;
    const isBuiltin = builtin && keys.every(([key]) => key in asObject(builtin.input_schema.properties));
    return {
      name,
      description:
        own.find((mock) => mock.description)?.description ?? builtin?.description ?? name.replace(/[_-]+/g, ' '),
      input_schema:
        own.find((mock) => mock.input_schema)?.input_schema ??
        (isBuiltin ? builtin.input_schema : { type: 'object', properties }),
      connector: own.find((mock) => mock.connector)?.connector ?? null,
    };
  });
}

function schemaLike(example: unknown): object {
  if (Array.isArray(example)) return { type: 'array', items: schemaLike(example[0]) };
  return { type: isObject(example) ? 'object' : 'string' };
}

export function matches({ tool, match, contains }: CallPattern, name: string, args: unknown): boolean {
  if (tool !== name) return false;
  const views = tool === HTTP_REQUEST ? httpViews(args) : [args];
  return (
    (match === undefined || views.some((view) => hasArguments(view, match))) &&
    (contains === undefined || views.some((view) => argumentText(view).includes(contains)))
  );
}

/** A request as the model wrote it, and in the standard form: method filled in, `$NAME` braced, a JSON body parsed. */
function httpViews(args: unknown): unknown[] {
  const request = httpArgumentsSchema.safeParse(args).data;
  if (request === undefined) return [args];
  const standard = { ...request, url: request.url.replace(/\$([A-Z_][A-Z\d_]*)/g, (_, name) => `\${${name}}`) };
  return [args, standard, { ...standard, body: tryParseJson(request.body ?? '') }];
}

function textOfResult(result: unknown): string {
  return typeof result === 'string' ? result : (JSON.stringify(result) ?? '');
}

function plainReply({ result, error }: MockReply): ToolOutcome {
  if (error === undefined)
    return { result: textOfResult(result), error: null, ...(typeof result === 'object' && { structured: result }) };
  return result === undefined ? failedCall(error) : { result: textOfResult(result), error };
}

async function httpReply(reply: MockReply, args: unknown, redact: Redact): Promise<ToolOutcome> {
  const request = httpArgumentsSchema.safeParse(args);
  if (!request.success) return invalidArguments(request.error);
  if (reply.error !== undefined && reply.status === undefined) return plainReply(reply);
  // A result copied from a capture already begins with its status.
  const text = textOfResult(reply.result === undefined ? reply.error : reply.result);
  const [head = '', status = '200'] = /^HTTP (\d{3})(?:\s|$)/.exec(text) ?? [];
  const response = { status: reply.status ?? Number(status), body: text.slice(head.length) };
  return httpOutcome(response, request.data.select, redact);
}
