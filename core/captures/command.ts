import { asObject, asText } from '@/core/json';
import type { ToolCall } from '@/core/records/capture';
import { BASH } from '@/core/records/tool-names';
import { withoutColours } from '@/core/text';

/** A call of an agent's own shell, as a terminal would have shown it. */
export interface Command {
  line: string;
  /** The folder that it was told to start in, if any. */
  folder: string | null;
  /** Null where none was captured. */
  output: string | null;
  /** Such as `Exit code 2`; null where it is not known to have ended. */
  ending: string | null;
}

const EXIT_CODE = /^Exit code:? (-?\d+)\b/i;

/** Gemini CLI labels the output, and adds lines on the process. */
function withoutGeminiFrame(result: string): string {
  const lines = result.trim().split('\n');
  if (lines[0] === '<untrusted_context>' && lines.at(-1) === '</untrusted_context>')
    lines.splice(0, lines.length, ...lines.slice(1, -1));
  while (lines.length > 1 && /^(?:Exit Code|Process Group PGID): -?\d+$/.test(lines.at(-1) ?? '')) lines.pop();
  return lines.join('\n').replace(/^Output: (?:\(empty\)$)?/, '');
}

/** Without what an agent puts around it for its model. */
function outputOf(result: string, { client_name, error }: ToolCall): string {
  const inner = client_name === 'run_shell_command' ? withoutGeminiFrame(result) : result;
  const output = error === null ? inner : inner.replace(/^Exit code -?\d+(?:\n|$)/, '');
  return /^\((?:no output|Bash completed with no output)\)$/.test(output) ? '' : withoutColours(output).trimEnd();
}

/** Null for any other tool's call. */
export function commandOf(call: ToolCall): Command | null {
  const { name, own, result, error } = call;
  const { command, workdir, dir_path, run_in_background, is_background } = asObject(call.arguments);
  if (name !== BASH || !own || typeof command !== 'string') return null;
  const code = EXIT_CODE.exec(error ?? '')?.[1];
  const failure = code === undefined ? error : `Exit code ${code}`;
  const hasEnded = result !== null && !run_in_background && !is_background;
  return {
    line: command,
    folder: asText(workdir ?? dir_path),
    output: result === null ? null : outputOf(result, call),
    ending: failure ?? (hasEnded ? 'Exit code 0' : null),
  };
}

/** A call's arguments for one line: the command or the file alone, where a coding client's tool has one, and else JSON. */
export function argumentsLine(call: ToolCall): string {
  const { command, cmd, file_path } = asObject(call.arguments);
  // The end of a path tells files apart, and a line is cut from its end.
  const file = asText(file_path)?.replace(/^.+((?:[\\/][^\\/]+){3})$/, '…$1');
  return asText(command) || asText(cmd) || file || JSON.stringify(call.arguments ?? {});
}
