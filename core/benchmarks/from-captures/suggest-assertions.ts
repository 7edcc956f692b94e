import { type Assertion, assertionSchema } from '@/core/benchmarks/assertions/assertion';
import { needsFiles } from '@/core/benchmarks/assertions/folder-assertions';
import { findText } from '@/core/benchmarks/assertions/text-search';
import { worstFailure } from '@/core/clients/diagnose';
import { asObject, asText } from '@/core/json';
import type { AssertionResult, ToolCall } from '@/core/records/capture';
import { HTTP_REQUEST, READ_SKILL } from '@/core/records/tool-names';
import { MASK } from '@/core/secrets/rule';
import { latestSkill } from '@/core/skills/loads';
import { argumentText } from '@/core/tools/match-arguments';
import { isTransient } from './mocks';
import type { RecordedCall } from './recorded-calls';
import type { Turn } from './turn';

const MOST_ASSERTIONS = 12;
const PHRASE = { shortest: 12, telling: 20, longest: 80 };
/** The share of their words that two calls have in common, from which they are taken to be tries at one thing. */
const ALIKE = 0.25;

const LONGEST_LINE = 400;
/** What changes from one occurrence to the next: quoted values, and words with a digit or a path in them. */
const VARYING = /"[^"]*"|(?<!\w)'[^']*'|(?<!\S)\S*[\d/\\]\S*|\s{2,}|[\p{Cc}…]/u;

/** The stretches of a line that would be the same another time. An error opens with its gist, so long ones keep their order. */
function phrasesOf(line: string): string[] {
  const pieces = line.slice(0, LONGEST_LINE).replaceAll(MASK, '\t').split(VARYING);
  return pieces
    .map((piece) => piece.replace(/^[^\p{L}[(]+|[^\p{L})\]]+$/gu, ''))
    .filter(({ length }) => length >= PHRASE.shortest)
    .sort((a, b) => Math.min(b.length, PHRASE.telling) - Math.min(a.length, PHRASE.telling))
    .map((piece) =>
      piece.length > PHRASE.longest
        ? piece
            .slice(0, PHRASE.longest)
            .replace(/\s+\S*$/, '')
            .toWellFormed()
        : piece,
    );
}

const outputOf = ({ result, error }: ToolCall): string => result ?? error ?? '';

/** Texts that may mark a failure: the lasting words of its telling line, else that line as it is, else its exit code. */
function errorTexts(call: ToolCall): string[] {
  const line = worstFailure([call])?.line ?? '';
  const [first = ''] = outputOf(call).trim().split('\n', 1);
  // Words that an error only quotes from the call come last.
  const isQuoted = (value: string): number => Number(findText(argumentText(call.arguments), { value }) !== null);
  // The telling line may have been joined with the next, after a colon.
  const phrases = [line, ...line.split(': ')].flatMap(phrasesOf).sort((a, b) => isQuoted(a) - isQuoted(b));
  const whole = [line, first].map((text) => text.slice(0, PHRASE.longest).toWellFormed());
  return [...phrases, ...whole];
}

/** Words that this failure has, and that no call of the tool had when it worked. */
function againstError(call: ToolCall, calls: ToolCall[]): Assertion[] {
  const { name: tool } = call;
  if (isTransient(call, calls)) return [];
  const has = (each: ToolCall, value: string): boolean => findText(outputOf(each), { value }) !== null;
  const worked = calls.filter(({ name, error }) => name === tool && error === null);
  const texts = [...(outputOf(call).startsWith('HTTP 4') ? ['HTTP 4'] : []), ...errorTexts(call)];
  const value = texts.find((text) => text && has(call, text) && !worked.some((other) => has(other, text)));
  return value === undefined ? [] : [{ type: 'tool_result_not_contains', tool, value }];
}

/** The share of their words that two calls have in common. */
export function likeness(a: ToolCall, b: ToolCall): number {
  const wordsOf = (call: ToolCall): Set<string> =>
    new Set(
      argumentText(call.arguments)
        .slice(0, 2000)
        .match(/[\p{L}\d]+/gu),
    );
  const [ours, theirs] = [wordsOf(a), wordsOf(b)];
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  return shared / (ours.size + theirs.size - shared || 1);
}

/** The call that did what a failed one was meant to: the most alike of that tool's later successes. */
export function recoveryOf(failed: ToolCall, calls: ToolCall[]): ToolCall | undefined {
  return calls
    .slice(calls.indexOf(failed))
    .filter((call) => call.name === failed.name && call.error === null && likeness(call, failed) >= ALIKE)
    .sort((a, b) => likeness(b, failed) - likeness(a, failed))[0];
}

/** What two tries at one thing were both about: the file, or the longest start that two of their commands share. */
function subjectOf(failed: ToolCall, recovery: ToolCall): string | undefined {
  const fileOf = (call: ToolCall): string | undefined => asText(asObject(call.arguments).path)?.split(/[/\\]/).at(-1);
  if (fileOf(failed)) return fileOf(failed) === fileOf(recovery) ? fileOf(failed) : undefined;
  const commandsOf = (call: ToolCall): string[][] =>
    (asText(asObject(call.arguments).command) ?? '')
      .slice(0, 2000)
      .replace(/<<.*|"[^"]*"|'[^']*'/gs, '"')
      .split(/&&|[;|\n]/)
      .map((command) => command.trim().split(' ').slice(0, 4))
      .filter(([program]) => !/^(?:cd|export|echo|set)$/.test(program ?? ''));
  const shared = commandsOf(failed).flatMap((ours) =>
    commandsOf(recovery).map((theirs) => {
      const end = ours.findIndex((word, at) => word !== theirs[at] || !/^[\w./:-]+$/.test(word));
      return ours.slice(0, end < 0 ? undefined : end).join(' ');
    }),
  );
  return shared.sort((a, b) => b.length - a.length)[0] || undefined;
}

/**
 * That the agent gets done what a failed call was for, so that it cannot pass by doing nothing, or by a call that no
 * mock answers. Where the turn never tried that again, any call will do of a tool that it went on with.
 */
function goalOf(failed: ToolCall, calls: ToolCall[]): Assertion {
  if (failed.name === HTTP_REQUEST) return usesTool(failed);
  const recovery = recoveryOf(failed, calls);
  const contains = recovery && subjectOf(failed, recovery);
  if (contains) return { type: 'tool_arguments', tool: failed.name, contains, succeeded: true };
  const later = calls.slice(calls.indexOf(failed)).filter(({ error }) => error === null);
  return usesTool(later.find(({ name }) => name === failed.name) ?? later[0] ?? failed);
}

function usesTool({ name: tool }: ToolCall): Assertion {
  return tool === HTTP_REQUEST
    ? { type: 'tool_result_contains', tool, value: 'HTTP 2' }
    : { type: 'tool_called', tool, succeeded: true };
}

/** A figure or an id that the reply took from a tool, and not from the question. */
function reportedFact({ reply, asked, tool_calls }: Turn): Assertion[] {
  const results = tool_calls
    .filter(({ name }) => name !== READ_SKILL)
    .map(({ result }) => result?.replace(/^HTTP \d+/, '') ?? '');
  const figures = (reply.slice(0, 2000).match(/[\w-]+(?:\.\d+)?/g) ?? []).filter((word) => /\d.*\d/.test(word));
  const value = figures.find((word) => results.some((text) => text.includes(word)) && !asked.join().includes(word));
  return value === undefined ? [] : [{ type: 'response_contains', value }];
}

/** The assertion that gave a stored result. None for one about a trial's folder, which a capture does not hold. */
export function assertionOf({ passed, label, expected, actual, note, ...settings }: AssertionResult): Assertion[] {
  const assertion = assertionSchema.safeParse(settings).data;
  return assertion && !needsFiles(assertion) ? [assertion] : [];
}

/** The failed calls that a test is about: the one that names the capture's failure, or if it has none, its turn's. */
function mistakesOf(work: RecordedCall[]): ToolCall[] {
  const failed = work.filter(({ error }) => error !== null);
  const own = failed.filter(({ chosen }) => chosen);
  const worst = worstFailure(own.filter((call) => !isTransient(call, work)));
  return worst ? [worst.call] : own.length > 0 ? own : failed;
}

/** The capture's own assertions, then that the work is done, and done without the errors that it met. */
export function suggestAssertions(turn: Turn): Assertion[] {
  const { tool_calls, assertions } = turn;
  const skill = latestSkill(
    [],
    tool_calls.filter(({ name, error }) => name === READ_SKILL && error === null),
  );
  const work = tool_calls.filter(({ name }) => name !== READ_SKILL);
  const mistakes = mistakesOf(work);
  const isClean = mistakes.length === 0 && assertions.every(({ passed }) => passed !== false);
  const all: Assertion[] = [
    ...assertions.flatMap(assertionOf),
    ...(skill === null ? [] : [{ type: 'skill_loaded' as const, skill }]),
    ...mistakes.flatMap((call) => againstError(call, work)),
    ...(mistakes.length > 0 ? mistakes.map((call) => goalOf(call, work)) : work.map(usesTool)),
    ...(isClean ? reportedFact(turn) : []),
  ];
  const distinct = [...new Map(all.map((assertion) => [JSON.stringify(assertion), assertion])).values()];
  return distinct.filter((assertion) => assertionSchema.safeParse(assertion).success).slice(0, MOST_ASSERTIONS);
}
