// On its newer models Codex offers one tool, `exec`, whose JavaScript calls the real tools. Requests and replies hold
// only that script and what it printed, from which this file reads the calls as far as they can be told.
import { type AnyNode, parse } from 'acorn';
import { simple as walk } from 'acorn-walk';
import { contentText } from '@/core/dialects/parts';
import { asArray, asObject, asText, isObject, type JsonObject, tryParseJson } from '@/core/json';
import type { ToolCall } from '@/core/records/capture';
import { exitError } from './profiles';
import { withStructuredContent } from './structured-content';
import { describeError } from './tool-error';

const LONGEST_SCRIPT = 1_000_000;
const MOST_CALLS = 100;
const MOST_VALUES = 10_000;
const OUTPUT_HEADER = /^Script (completed|failed|running)[^\n]*\nWall time[^\n]*\nOutput:\n+/;

export interface ScriptCall {
  name: string;
  /** Without what the script computes as it runs. */
  arguments: unknown;
}

interface Outcome {
  result: string;
  error: string | null;
}

/** Reads literals, and names that are bound to them. */
function constantReader(bound: Map<string, AnyNode>): (node: AnyNode | null | undefined) => unknown {
  let left = MOST_VALUES;
  return function read(node): unknown {
    if (left-- <= 0) return undefined;
    switch (node?.type) {
      case 'Literal':
        return node.regex || node.bigint ? undefined : node.value;
      case 'TemplateLiteral':
        return node.expressions.length === 0 ? node.quasis[0]?.value.cooked : undefined;
      case 'Identifier': {
        // Each name is followed once, so that a short script cannot spell out a huge value.
        const value = bound.get(node.name);
        bound.delete(node.name);
        return read(value);
      }
      case 'ArrayExpression':
        return node.elements.map((element) => read(element) ?? null);
      case 'ObjectExpression':
        return Object.fromEntries(
          node.properties.flatMap((entry) => {
            if (entry.type !== 'Property' || entry.computed) return [];
            const value = read(entry.value);
            return value === undefined
              ? []
              : [[entry.key.type === 'Identifier' ? entry.key.name : read(entry.key), value]];
          }),
        );
    }
    return undefined;
  };
}

/** The calls that are written in the script of an `exec` call, in order. Empty for any other call. */
export function scriptCalls({ name, arguments: script }: { name: string; arguments?: unknown }): ScriptCall[] {
  if (name !== 'exec' || typeof script !== 'string' || script.length > LONGEST_SCRIPT) return [];
  const bound = new Map<string, AnyNode>();
  const read = constantReader(bound);
  const calls: ScriptCall[] = [];
  try {
    walk(parse(script, { ecmaVersion: 'latest', sourceType: 'module' }), {
      VariableDeclarator({ id, init }) {
        if (id.type === 'Identifier' && init) bound.set(id.name, init);
      },
      CallExpression({ callee, arguments: [input] }) {
        if (callee.type !== 'MemberExpression' || asObject(callee.object).name !== 'tools') return;
        const tool = asText(callee.computed ? read(callee.property) : asObject(callee.property).name);
        if (tool) calls.push({ name: tool, arguments: read(input) ?? {} });
      },
    });
  } catch {
    // Codex cannot run it either, and says so in the result.
    return [];
  }
  return calls.slice(0, MOST_CALLS);
}

/** For a search through a long history: a call itself, or its script's calls if that script has this word. */
export function callsMentioning(
  word: string,
  call: { name: string; arguments?: unknown },
): { name: string; arguments?: unknown }[] {
  return typeof call.arguments === 'string' && call.arguments.includes(word) ? [call, ...scriptCalls(call)] : [call];
}

/** What an MCP tool answered, in Codex's events or as a script printed it. */
export function mcpText(answer: JsonObject): string {
  const content = asArray(answer.content);
  const texts = content.map((block) => asText(asObject(block).text) ?? contentText([block]));
  return withStructuredContent(texts, content, answer.structuredContent ?? answer.structured_content);
}

type Kind = 'command' | 'mcp';

function kindOf({ name }: ScriptCall): Kind | null {
  if (name === 'exec_command' || name === 'write_stdin') return 'command';
  return name.startsWith('mcp__') ? 'mcp' : null;
}

/** The tools' return values within something that the script printed, such as the list from `Promise.allSettled`. */
function returnedIn(value: unknown, depth = 0): (Outcome & { kind: Kind })[] {
  const { output, exit_code, wall_time_seconds, content, isError } = asObject(value);
  if (typeof output === 'string' && (exit_code ?? wall_time_seconds) !== undefined)
    return [{ kind: 'command', result: output, error: exitError(exit_code) }];
  if (Array.isArray(content)) {
    const result = mcpText(asObject(value));
    return [{ kind: 'mcp', result, error: isError === true ? result : null }];
  }
  const inner = Array.isArray(value) || isObject(value) ? Object.values(value) : [];
  return depth < 3 ? inner.flatMap((item) => returnedIn(item, depth + 1)) : [];
}

/**
 * What came of each of a script's calls. Where it did not print one value for each, they all get its whole output,
 * and a failure goes to the last call that it can belong to.
 */
function scriptOutcomes(calls: ScriptCall[], output: string): Outcome[] {
  const [header = '', status] = OUTPUT_HEADER.exec(output) ?? [];
  const result = output.slice(header.length);
  const returned = result.split('\n').flatMap((line) => (/^[[{]/.test(line) ? returnedIn(tryParseJson(line)) : []));
  const outcomes = calls.map((): Outcome => ({ result, error: null }));
  for (const kind of ['command', 'mcp']) {
    const mine = outcomes.filter((_, index) => kindOf(calls[index] as ScriptCall) === kind);
    const values = returned.filter((value) => value.kind === kind);
    for (const [index, outcome] of mine.entries()) {
      const value = values.length === mine.length ? values[index] : undefined;
      if (value) Object.assign(outcome, { result: value.result, error: value.error });
      else if (index === mine.length - 1) outcome.error = values.find(({ error }) => error !== null)?.error ?? null;
    }
  }
  const last = outcomes.at(-1);
  if (last && status === 'failed') last.error ??= result.split('Script error:\n').at(-1) ?? '';
  return outcomes;
}

/** Puts the calls of each script in place of its `exec` call. Their ids are its id with `#1`, `#2` and so on. */
export function withScriptCalls(calls: ToolCall[]): ToolCall[] {
  return calls.flatMap((call) => {
    const inner = scriptCalls(call);
    if (inner.length === 0) return call;
    const outcomes = call.result === null ? [] : scriptOutcomes(inner, call.result);
    return inner.map((one, index) => {
      const { result = null, error = null } = outcomes[index] ?? {};
      const id = call.id && `${call.id}#${index + 1}`;
      return { ...call, ...one, id, result, error: error === null ? null : describeError(error) };
    });
  });
}

export function isScriptCall({ id }: ToolCall): boolean {
  return /#\d+$/.test(id ?? '');
}
