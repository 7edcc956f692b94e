// A client wraps a skill's text, fills in its placeholders or prints a part of it. This file gets the text back.
import { asObject, asText, tryParseJson } from '@/core/json';
import { splitFrontmatter } from './parse-skill';

/** A skill's text as an agent was given it. */
export interface SeenText {
  /** With its frontmatter, if the client left that on. */
  text: string;
  /** False for the start of the text, and for the text among other output. */
  whole: boolean;
  /** What the client may have put in place of placeholders. */
  folder?: string;
  arguments?: string;
}

/** How Claude Code, Codex, Gemini CLI and opencode hand a skill to their model. */
const WRAPPERS = [
  /^Base directory for this skill: (?<folder>[^\n]*)\n(?<text>.*)$/s,
  /^<skill>\s*<name>[^<]*<\/name>\s*(?:<path>[^<]*<\/path>)?(?<text>.*)<\/skill>\s*$/s,
  /^<activated_skill [^>]*>\s*<instructions>(?<text>.*)<\/instructions>/is,
  /^(?:<skill_content [^>]*>\n# Skill: [^\n]*)?(?<text>.*)\nBase directory for this skill: [^\n]*\nRelative paths in this skill/s,
  /^## Skill: [^\n]*\n+\*\*Base directory\*\*: [^\n]*\n(?<text>.*)$/s,
];
const APPENDED_ARGUMENTS = '\n\nARGUMENTS: ';
const TRUNCATED =
  /…\d+ (?:tokens|chars) truncated…|\[\.\.\. (?:omitted|truncated)[^\]\n]*\]|\[(?:output )?truncated[^\]\n]*\]/i;
const SHELL_HEADER = /^(?:Exit code|Command: |Chunk ID: |Wall time: |Process exited).{0,20000}?^Output:\n/ms;
const TRUNCATION_HEADER = /^(?:Warning: truncated output[^\n]*\n)?(?:Total output lines: \d+\n+)?/;
const LINE_NUMBER = /^ *\d+(?:\t|→|$)/;

const plainLines = (text: string): string => text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');

function upToTruncation(text: string): { text: string; whole: boolean } {
  const [kept = '', ...rest] = text.split(TRUNCATED);
  return { text: kept.trim(), whole: rest.length === 0 };
}

/** The skill in a message or in the result of a skill tool. */
export function unwrapSkill(given: string, typedArguments?: string): SeenText {
  const all = plainLines(given);
  const { text = all, folder } = WRAPPERS.map((wrapper) => wrapper.exec(all)).find(Boolean)?.groups ?? {};
  // Claude Code appends the arguments only to a skill that has no placeholder for them.
  const end = text.lastIndexOf(APPENDED_ARGUMENTS + (typedArguments ?? ''));
  return {
    ...upToTruncation(end < 0 ? text : text.slice(0, end)),
    folder: folder?.trim(),
    arguments: end < 0 ? typedArguments : '',
  };
}

/** The skill in the result of a shell command that prints at most `lastLine` lines of it. */
export function printedSkill(result: string, lastLine: number): SeenText {
  const wrapped = result.startsWith('{') ? asText(asObject(tryParseJson(result)).output) : null;
  const output = plainLines(wrapped ?? result.replace(SHELL_HEADER, '')).replace(TRUNCATION_HEADER, '');
  const lines = output.replace(/\n$/, '').split('\n');
  const isNumbered = /^ *1[\t→]/.test(output);
  const { text, whole } = upToTruncation(
    isNumbered ? lines.map((line) => line.replace(LINE_NUMBER, '')).join('\n') : output,
  );
  // An installed skill has frontmatter, so output without it is something else, such as a count of its lines.
  return { text, whole: whole && lines.length < lastLine && splitFrontmatter(text).lines.length > 0 };
}

/** A skill's instructions, less its frontmatter and the spaces that clients and editors change. */
export function bodyOf(text: string): string {
  const lines = splitFrontmatter(plainLines(text)).body.split('\n');
  return lines
    .map((line) => line.trimEnd())
    .join('\n')
    .trim();
}
