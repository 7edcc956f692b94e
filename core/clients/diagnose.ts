import { asObject, asText, tryParseJson } from '@/core/json';
import type { ToolCall } from '@/core/records/capture';
import { startAndEnd, withoutColours } from '@/core/text';
import {
  CANCELLED,
  type Category,
  MACHINE_FAULTS,
  OTHER_FAULTS,
  OWN_DOING,
  type Pattern,
  ROUTINE_CATEGORIES,
  SLIPS,
  WORK,
} from './failure-patterns';
import { CLIENT_PROFILES } from './profiles';
import { isShellTool, type Program, programsOf } from './shell-programs';

/** Why a tool call failed. */
export interface Diagnosis {
  category: Category;
  /** The line of its output that tells most. */
  line: string;
  /** The failure's name, where a pattern gives one. */
  name?: string;
  /** The skill whose own script failed. */
  skill?: string;
}

const LONGEST_OUTPUT = 60_000;
const LONGEST_LINE = 400;
/** A fault of the machine explains a failed test only if it is printed within this many lines of it. */
const NEAR = 8;

const EXIT_CODE = /^Exit code:? (-?\d+)/;
/** The clients' own tools for files, searches, pages and plans. */
const CLIENT_TOOL =
  /^(?:read|write|(?:multi|notebook)?edit|grep|glob|ls|web_?fetch|(?:read|write|edit)_file|replace|apply_patch|view_image|list_directory|search_file_content|grep_search|todowrite|task(?:stop|update)|killshell|askuserquestion|exitplanmode)$/i;
const CODEX_HEADER =
  /^(?:(?:Exit code|Command|Chunk ID|Wall time|Original token count|Total output lines):.*\n|Process exited.*\n)+Output:/;
/** Codex quotes a command that it would not start, however long, and then gives the reason as Rust prints a value. */
const CODEX_REFUSAL =
  /^\w+ failed(?: for `.*?`)?: CreateProcess \{ message: "(?:Rejected\(\\"(?:`.*` (?=rejected))?)?/s;
/** What clients put around a command's output. */
const FRAME =
  /^(?:Exit [Cc]ode:? -?\d+|(?:Error|Output): \((?:none|empty)\)|(?:Command|Directory|Signal|Background PIDs|Process Group PGID): .*|\[rerun: \w+\])$/;
/** What task runners, Docker, pytest and loggers put before each line. */
const PREFIX =
  /^(?:Output: |\[[a-z][\w:.-]*\] |#\d+ [\d.]+ |E {2,}|\d{4}[/-]\d\d[/-]\d\d[ T][\d:.]+Z? |\S+:(?:build|test|lint): )/;
/** Lines that come with a failure and do not say what it is. */
const NOISE =
  /^(?:hint:|warning\b|npm warn|at |File "|Traceback|\$ |exit status \d|ERROR task failed|make(?:\[\d+\])?: \*\*\* \[|npm (?:error|ERR!)(?: (?:code|path|command|errno|syscall|A complete log|Lifecycle|workspace|location)\b|$)|ELIFECYCLE|error Command failed|error: (?:script|recipe) |FAILURE: Build failed|BUILD FAILED|Node\.js v)/i;
/** How a program's own complaint begins, unlike a line of a file that it prints. */
const COMPLAINT = /^(?:[\w./()-]+(?::(?:\w+:)?\d+)?: \S|Command timed out)/;
/** A search hit, or a numbered, changed or commented line of a file. */
const SOURCE = /^\S+\.\w+[:-]\d+[:-](?!\d+: )|^\d+[\t:]|^[+-]|^(?:\/\/|[#*]) |^(?:return|if|throw|raise) /;
const ASSERTION = /\b(?:expected|want|got|assert\w*|should)\b/i;
/** For output that no pattern knows, the surest sign of the error first. */
const SIGNS = [
  /^(?:Caused by: )?[\w.]*\w(?:Error|Exception)\b[^:]{0,30}: /,
  /^(?:fatal|panic)\b/i,
  /^(?:[\w./-]+:? )?\[?(?:error|err!)(?:\b|\s)|^[✗✘×❌]/iu,
  /\b(?:fail(?:ed|ure)?|cannot|can't|could not|couldn't|unable to|not found|invalid|missing|denied|refus\w+|ignored by|not (?:allowed|supported))\b/i,
];
const INLINE_SCRIPT = /File "<(?:string|stdin)>"|\[(?:stdin|eval)\d*\]:\d/;
/** What a shell or an interpreter could not start. */
const NOT_STARTED =
  /(?:no such file or directory|command not found|permission denied): (\S+)$|(\S+): (?:No such file or directory|(?:command )?not found|Permission denied)$|(?:can't open file|Cannot find module) '([^']+)'/;
const SCRIPT_FILE = /\.(?:sh|py|[cm]?[jt]s|rb|pl|ps1)$/;
const SCRATCH_FILE = /^(?:\/private)?\/tmp\/[^/]+$/;
/** Claude Code refuses a wrong call under this tag. A skill, an agent or a tool that is missing is the team's to add. */
const WRONG_CALL = /^<tool_use_error>(?!.{0,20}(?:Unknown skill|Skill |Agent type|No such tool))/;
/** What a site answers to a client's tool for fetching pages. */
const SITE_REFUSAL = /^Request failed with status code [45]\d\d|is unable to fetch from/;

const baseName = (path: string): string => path.split(/[\\/]/).at(-1) ?? '';
const notStarted = (line: string): string | undefined => NOT_STARTED.exec(line)?.slice(1).find(Boolean);

export function isClientTool(name: string): boolean {
  return CLIENT_TOOL.test(name);
}

export function isRoutine(category: Category | null | undefined): boolean {
  return ROUTINE_CATEGORIES.some((routine) => routine === category);
}

function linesOf(text: string): string[] {
  const unwrapped = CLIENT_PROFILES.reduce((wrapped, { unwrap }) => unwrap?.(wrapped) ?? wrapped, text);
  const inner = unwrapped.startsWith('{') ? asText(asObject(tryParseJson(unwrapped)).output) : null;
  const output = startAndEnd(inner ?? unwrapped, LONGEST_OUTPUT);
  const reason = output.replace(CODEX_REFUSAL, '');
  return withoutColours(reason === output ? output : reason.replace(/\\+n|\\+"\)?(?:" \})?/g, '\n'))
    .replace(CODEX_HEADER, '')
    .replace(/<\/?(?:tool_use_)?error>/g, '')
    .split(/[\r\n]+/)
    .map((line) => line.slice(0, LONGEST_LINE).trim())
    .flatMap((line) => (FRAME.test(line) ? [] : line.replace(PREFIX, '').trim() || []));
}

function match(patterns: Pattern[], lines: string[]): Diagnosis | undefined {
  for (const [category, pattern, name] of patterns) {
    for (const line of lines) {
      const found = pattern.exec(line);
      if (found) return { category, line, name: name?.replace(/\$(\d)/g, (_, group) => found[group] ?? '') };
    }
  }
  return undefined;
}

/** A line that ends in a colon goes on in the next. */
function likeliestError(lines: string[]): string | undefined {
  // A chain of exceptions ends with the one that stopped the program.
  const found = SIGNS.map((sign, rank) => lines[rank === 0 ? 'findLastIndex' : 'findIndex']((line) => sign.test(line)));
  const at = found.find((index) => index >= 0);
  return at === undefined ? undefined : lines.slice(at, at + (lines[at]?.endsWith(':') ? 2 : 1)).join(' ');
}

/** A command that failed without a complaint has mostly answered no, as `grep`, `diff` and `test` do. */
function withoutComplaint(programs: Program[], lines: string[], error: string): Diagnosis {
  const code = Number(EXIT_CODE.exec(error)?.[1] ?? Number.NaN);
  const last = programs.at(-1);
  const kills = programs.some(({ name }) => /^p?kill(?:all)?$/.test(name));
  // 141 is a pipe that `head` has closed.
  if (code === 130 || code === 141 || (code > 128 && kills)) return { category: 'cancelled', line: 'Interrupted' };
  if (code === 124) return { category: 'timeout', line: 'The command timed out' };
  const isShort = lines.length > 0 && lines.length <= 3 && !last?.reads;
  if (isShort || !last || Number.isNaN(code)) return { category: 'command', line: lines[0] ?? error };
  const line = `${[last.name, last.reads && last.name !== 'git' ? null : last.subcommand].filter(Boolean).join(' ')} ended with exit code ${code}`;
  const answersNo = last.reads || ['git', 'gh', 'kill', 'pkill'].includes(last.name);
  return { category: answersNo && code > 0 && code < 126 ? 'no_match' : 'command', line, name: line };
}

function diagnoseCommand(programs: Program[], output: string, error: string): Diagnosis {
  const all = linesOf(output);
  const lines = all.filter((line) => !NOISE.test(line));
  // What a command prints of files may speak of any error. Without an exit code it never ran, and the client speaks.
  const onlyReads = programs.length > 0 && programs.every(({ reads }) => reads) && EXIT_CODE.test(error);
  const mayQuote = programs.some(({ reads }) => reads);
  const own = lines.filter((line) => (onlyReads ? COMPLAINT.test(line) : !(mayQuote && SOURCE.test(line))));
  const work = onlyReads ? undefined : match(WORK, lines);
  const workAt = work ? lines.indexOf(work.line) : 0;
  const near = lines.slice(Math.max(0, workAt - NEAR), workAt + NEAR + 1).filter((line) => !ASSERTION.test(line));
  const known =
    match([...OWN_DOING, ...MACHINE_FAULTS], work ? near : own) ??
    work ??
    match(OTHER_FAULTS, own) ??
    match(CANCELLED, lines);
  if (known) return known;
  const line = likeliestError(own);
  if (line && INLINE_SCRIPT.test(all.join('\n'))) return { category: 'code', line };
  const slip = match(SLIPS, own);
  // A program may print its usage, or miss an optional file, beside the error that stopped it.
  const isBeside = line && line !== slip?.line && SIGNS.slice(0, 3).some((sign) => sign.test(line));
  if (slip && !isBeside) return slip;
  return line ? (match(SLIPS, [line]) ?? { category: 'command', line }) : withoutComplaint(programs, lines, error);
}

/** The error of any other tool is its message. Only a client's own tools fail in the course of ordinary work. */
function diagnoseTool({ name, result }: ToolCall, error: string): Diagnosis {
  const line = linesOf(error).join(' ') || error;
  const opening = linesOf(result || error).slice(0, 1);
  const isClients = isClientTool(name);
  const routine = match([...CANCELLED, ...OWN_DOING, ...(isClients ? SLIPS : [])], opening);
  if (routine) return routine;
  if (isClients && SITE_REFUSAL.test(line)) return { category: 'no_match', line };
  const fault = match([...MACHINE_FAULTS, ...OTHER_FAULTS], [line]);
  const isMalformed =
    (line.startsWith('InputValidationError') || WRONG_CALL.test(result || error)) && !name.startsWith('mcp_');
  return { category: fault?.category ?? (isMalformed ? 'slip' : 'tool'), line };
}

/** A failure that the command itself explains, whatever its output looks like. */
function neverStarted(call: ToolCall, programs: Program[], { line }: Diagnosis): Diagnosis | undefined {
  const missing = notStarted(line);
  if (!missing) return undefined;
  const script = programs.find((program) => baseName(program.script) === baseName(missing));
  if (!script && JSON.stringify(call.arguments ?? '').includes(`\`${missing}`))
    return { category: 'slip', line, name: 'The shell ran text in backticks as a command' };
  if (!script || !(script.skill || SCRIPT_FILE.test(missing)) || /denied/i.test(line)) return undefined;
  // The path may be the agent's slip or wrong in a skill: what follows tells.
  return { category: 'command', line, name: `Cannot find ${baseName(missing)}`, skill: script.skill ?? undefined };
}

/** It runs the code that is being written, or a file made for the moment. */
function triesOwnCode({ name, subcommand, script }: Program): boolean {
  return (subcommand === 'run' && (name === 'go' || name === 'cargo')) || SCRATCH_FILE.test(script);
}

function diagnose(call: ToolCall, error: string): Diagnosis {
  if (!isShellTool(call.name) && !EXIT_CODE.test(error)) return diagnoseTool(call, error);
  const programs = programsOf(call) ?? [];
  // A record may give an error of its own beside the output.
  const isApart = !EXIT_CODE.test(error) && !call.result?.includes(error.slice(0, 12));
  const found = diagnoseCommand(programs, isApart ? `${error}\n${call.result ?? ''}` : call.result || error, error);
  const unstarted = neverStarted(call, programs, found);
  if (unstarted) return unstarted;
  const skill = programs.find((program) => program.skill)?.skill;
  if (!skill)
    return found.category === 'command' && programs.some(triesOwnCode) ? { ...found, category: 'code' } : found;
  // A script that runs the project's tests has done its job when it names a red one.
  if (found.category === 'cancelled' || (found.category === 'test' && found.name)) return found;
  const isGeneral = found.category === 'no_match' || found.category === 'slip';
  return { category: 'skill_script', line: found.line, name: isGeneral ? undefined : found.name, skill };
}

function worth({ category }: Diagnosis): number {
  if (category === 'cancelled') return 0;
  return isRoutine(category) ? 1 : category === 'command' ? 2 : 3;
}

/** Of these failed calls the one that is most worth reading, and of several such the first. */
export function worstFailure(failed: readonly ToolCall[]): (Diagnosis & { call: ToolCall }) | null {
  let worst: (Diagnosis & { call: ToolCall }) | null = null;
  for (const call of failed) {
    const found = diagnose(call, call.error ?? '');
    if (!worst || worth(found) > worth(worst)) worst = { ...found, call };
    if (worth(worst) === 3) break;
  }
  return worst;
}
