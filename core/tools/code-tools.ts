import { messageOf } from '@/core/errors';
import { groupBy } from '@/core/group-by';
import { asObject, tryParseJson } from '@/core/json';
import { LIMITS } from '@/core/limits';
import type { ToolCall } from '@/core/records/capture';
import { RUN_CODE } from '@/core/records/tool-names';
import { excerpt } from '@/core/text';
import { capText } from './cap-text';
import { describeTools, resolveTool, runCodeTool } from './code-listing';
import { CODE_LIMITS, type CodeHost, type CodeReply, type CodeResult, type CodeSandbox } from './code-sandbox';
import type { GuardedTools, Guards } from './guard-tools';
import { fullSignature, isIdentifier, nameOnServer, toolPath, typeOfValue } from './signatures';
import { timedCall } from './timed-call';
import { failedCall, type ToolOutcome, type ToolSpec } from './tool-source';
import type { TrialTools } from './toolbox';

/** In characters, of the inner calls that one trial records. Once `results` are used up, only the start of each is kept. */
const RECORDED = { results: 16_000_000, later_result: 500, arguments: 32_000_000 };
const ERROR_LENGTH = 2000;
const NO_OUTPUT = 'The code ran, and returned and logged nothing.';

export interface CodeOptions extends Omit<Guards, 'refuse' | 'onOutage'> {
  /** The connectors with `load: code`. */
  servers: ReadonlySet<string>;
  sandbox: CodeSandbox;
}

/** What a run has learnt that would help the model to fix its code. */
interface Hints {
  /** By the message that the code was given. */
  failed: Map<string, ToolSpec>;
  /** By the tool's path. */
  result_types: Map<string, string>;
}

function resultTypes({ result_types }: Hints): string {
  const given = [...result_types].slice(-3).map(([path, type]) => `${path} gave ${excerpt(type, 400)}`);
  return given.join('\n');
}

function hintFor(error: string, hints: Hints, tools: ToolSpec[]): string {
  const [, tool] = [...hints.failed].find(([message]) => error.includes(message)) ?? [];
  if (tool) return /argument|param|valid|required/i.test(error) ? fullSignature(tool) : '';
  if (!/^(?:TypeError|SyntaxError|ReferenceError)/.test(error)) return '';
  // The error quotes its line, where `tools.maths.get-sum` reads as a subtraction.
  const names = tools.flatMap((each) => [each.connector ?? '', nameOnServer(each)]);
  const dotted = [...new Set(names)].filter((name) => !isIdentifier(name) && error.includes(`.${name}`));
  if (dotted.length > 0) return dotted.map((name) => `Write [${JSON.stringify(name)}] in place of .${name}`).join('\n');
  return error.startsWith('ReferenceError') ? '' : resultTypes(hints);
}

/** One trial's tools, with those of some servers behind `run_code`. Its calls pass the same mocks and guards as the model's. */
export function codeTools(source: GuardedTools, options: CodeOptions): TrialTools {
  const { servers, sandbox, redact, timeout_seconds, max_result_chars } = options;
  if (servers.size === 0) return source;
  const isHidden = ({ connector }: ToolSpec): boolean => servers.has(connector ?? '');
  const hidden = source.tools.filter(isHidden);
  const runCode = runCodeTool(hidden);
  const byServer = [...groupBy(hidden, ({ connector }) => connector ?? '')];
  const names = Object.fromEntries(byServer.map(([server, own]) => [server, own.map(nameOnServer)]));
  const room = { ...RECORDED };

  function recorded(call: ToolCall): ToolCall {
    const result = capText(call.result ?? '', Math.max(room.results, RECORDED.later_result));
    room.results -= result.length;
    return { ...call, result, from_code: true };
  }

  async function callTool(tool: ToolSpec, args: unknown, signal: AbortSignal): Promise<[ToolCall, unknown]> {
    let outcome: ToolOutcome | undefined;
    const call: TrialTools['call'] = async (...given) => {
      outcome = await source.callUncut(...given);
      return outcome;
    };
    const made = await timedCall({ id: null, name: tool.name, arguments: args }, { call }, signal);
    return [made, outcome?.structured];
  }

  function hostFor(calls: Promise<ToolCall>[], hints: Hints): CodeHost {
    async function call(server: string, name: string, json: string, signal: AbortSignal): Promise<CodeReply> {
      const tool = resolveTool(hidden, server, name);
      if (typeof tool === 'string') return { error: tool };
      const path = toolPath(tool);
      if (json.length > room.arguments) return { error: `${path} was not called: this trial has sent too much data.` };
      const args = tryParseJson(json);
      if (isTooDeep(args)) return { error: `${path} was not called: its arguments nest too deeply.` };
      room.arguments -= json.length;
      const making = callTool(tool, args, signal);
      calls.push(making.then(([made]) => recorded(made)));
      const [{ result, error }, structured] = await making;
      if (error !== null) {
        const message = `${path} failed: ${capText((result || error).replace(/^Error: /, ''), ERROR_LENGTH)}`;
        hints.failed.set(message, tool);
        return { error: message };
      }
      const value = structured === undefined ? (result ?? '') : JSON.stringify(structured);
      if (Buffer.byteLength(value) > CODE_LIMITS.value_bytes)
        return { error: `${path} gave more than ${CODE_LIMITS.value_bytes / 2 ** 20} MB. Ask it for less.` };
      hints.result_types.set(path, typeOfValue(structured === undefined ? '' : structured));
      return structured === undefined ? { text: value } : { json: value };
    }
    return { names, call, search: (query) => describeTools(hidden, query) };
  }

  function outcomeOf({ output, output_length, error }: CodeResult, hints: Hints): ToolOutcome {
    const text = redact(output);
    const length = output_length + text.length - output.length;
    const cut = `\n[cut at ${max_result_chars} of ${length} characters; return or log less]`;
    const shown = length > max_result_chars ? text.slice(0, max_result_chars).toWellFormed() + cut : text;
    // The time that it took is that of its inner calls, which are scored themselves.
    if (error === null)
      return { result: shown || `${NO_OUTPUT}\n${resultTypes(hints)}`.trim(), error: null, own: true };
    const reason = capText(redact(error), 2 * ERROR_LENGTH);
    const parts = [`Error: ${reason}`, hintFor(error, hints, hidden), shown && `Before that it logged:\n${shown}`];
    return { result: parts.filter(Boolean).join('\n\n'), error: excerpt(reason, 500) };
  }

  async function run(args: unknown, signal: AbortSignal | undefined): Promise<ToolOutcome> {
    const { code } = asObject(args);
    if (typeof code !== 'string' || code.trim() === '')
      return failedCall('The arguments are not valid. Send the JavaScript as "code".');
    const calls: Promise<ToolCall>[] = [];
    const hints: Hints = { failed: new Map(), result_types: new Map() };
    // With more than is shown, or the cut could leave the start of a secret behind.
    const output_chars = 2 * max_result_chars + 10_000;
    const outcome = await sandbox({ code, host: hostFor(calls, hints), timeout_seconds, output_chars, signal }).then(
      (result) => outcomeOf(result, hints),
      (error: unknown) => failedCall(`The code could not be run: ${messageOf(error)}`),
    );
    return { ...outcome, inner: await Promise.all(calls) };
  }

  return {
    get tools(): ToolSpec[] {
      return source.tools.flatMap((tool) => (isHidden(tool) ? [] : tool.name === RUN_CODE ? runCode : tool));
    },
    deferred: source.deferred,
    deferredTools: source.deferredTools,
    code_servers: [...servers],
    isReadOnly: (name: string, args: unknown): boolean => name === RUN_CODE || source.isReadOnly(name, args),
    async call(name: string, args: unknown, signal?: AbortSignal): Promise<ToolOutcome> {
      if (name === RUN_CODE) return run(args, signal);
      const tool = hidden.find((each) => each.name === name);
      if (tool) return failedCall(`Call ${name} from ${RUN_CODE}, as ${toolPath(tool)}(…).`);
      return source.call(name, args, signal);
    },
  };
}

/** A capture that nests too deeply could not be stored. The arguments lie a few levels down in it. */
function isTooDeep(value: unknown, left: number = LIMITS.nesting - 10): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return left === 0 || Object.values(value).some((item) => isTooDeep(item, left - 1));
}
