import { posix } from 'node:path';
import { textTokens } from '@/core/dialects/estimate-tokens';
import { jsonText } from '@/core/dialects/parts';
import { formatBytes, formatCount } from '@/core/format/number';
import { maskSecrets } from '@/core/secrets/mask';
import { diffSkills } from '@/core/skills/diff-skills';
import type { SkillSnapshot } from '@/core/skills/skill';
import { describeModeChange } from '@/core/skills/skill-diff';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { withPlainNewlines } from '@/core/text';
import { shortened, type Trace } from './condense-trace';
import { fileText } from './file-changes';
import { CHANGES, type Sources } from './proposer-tools';

/** The most tokens of a file that is shown unasked: one that a trace or the diff names, any other, and all together. */
const INLINE_TOKENS = { used: 4000, other: 800, all: 8000 };
const MOST_LISTED = 80;
const DIFF_LENGTH = 8000;

export interface DescribedSkill extends Pick<Sources, 'files' | 'changes'> {
  sections: string[];
  /** The paths of the files that the sections hold whole. */
  shown: Set<string>;
  is_cut: boolean;
}

/** The last version on which what fails now passed. */
export type LastPassing = SkillSnapshot & { version: number | null };

function quoted(text: string): string {
  return `"${text.replace(/["\n\r]/g, "'")}"`;
}

function withNewline(text: string): string {
  return text.replace(/\n?$/, '\n');
}

/** With secrets masked. */
function diffSince(passing: SkillSnapshot, skill: SkillSnapshot): { paths: string[]; text: string } {
  const marks = { context: ' ', removed: '-', added: '+' };
  const { files } = diffSkills(passing, skill);
  const lines = files.flatMap((file) => [
    `--- ${file.path} (${[file.status, file.binary && 'binary', describeModeChange(file)].filter(Boolean).join(', ')})`,
    ...file.hunks.flatMap(({ header, lines }) => [
      header,
      ...lines.map(({ kind, segments }) => marks[kind] + segments.map(({ text }) => text).join('')),
    ]),
  ]);
  return { paths: files.map(({ path }) => path), text: lines.join('\n') };
}

/** A script's secrets never reach the agent's model, so they are kept from the proposer's too. */
function maskedFiles(skill: SkillSnapshot): Sources['files'] {
  return new Map(
    skill.files.map(({ path }) => {
      let masked: string | null | undefined;
      function read(): string | null {
        const text = fileText(skill, path) ?? null;
        return text && path !== SKILL_FILE ? maskSecrets(text) : text;
      }
      return [path, () => (masked ??= read())];
    }),
  );
}

/** SKILL.md, the small files and those in use, the names of the rest, and what has changed since the skill passed. */
export function describeSkill(skill: SkillSnapshot, traces: readonly Trace[], passing?: LastPassing): DescribedSkill {
  const files = maskedFiles(skill);
  const diff = passing ? diffSince(passing, skill) : { paths: [], text: '' };
  const asked = traces.flatMap(({ capture }) => capture.tool_calls.map((call) => jsonText(call.arguments))).join('\n');
  const others = skill.files
    .filter(({ path }) => path !== SKILL_FILE)
    .map(({ path, content }) => {
      const name = posix.basename(path);
      const rank = [diff.paths.includes(path), asked.includes(name), skill.text.includes(name), true].indexOf(true);
      return { path, bytes: content.length, rank };
    })
    .sort((a, b) => a.rank - b.rank || a.bytes - b.bytes);

  const sections = [`<skill name=${quoted(skill.name)}>\n${withNewline(withPlainNewlines(skill.text))}</skill>`];
  const shown = new Set([SKILL_FILE]);
  const listed: string[] = [];
  let room = INLINE_TOKENS.all;
  // In a large folder, a file that nothing names is not worth its tokens.
  const worthShowing = others.length > 12 ? 2 : 3;
  for (const { path, bytes, rank } of others) {
    const most = Math.min(room, rank <= 1 ? INLINE_TOKENS.used : INLINE_TOKENS.other);
    const text = rank <= worthShowing && bytes <= most * 4 ? files.get(path)?.() : null;
    if (typeof text === 'string') {
      const section = `<file path=${quoted(path)}>\n${withNewline(text)}</file>`;
      sections.push(section);
      shown.add(path);
      room -= textTokens(section);
    } else listed.push(`${path} (${formatBytes(bytes)})`);
  }
  const unlisted = listed.length > MOST_LISTED ? [`and ${formatCount(listed.length - MOST_LISTED)} more`] : [];
  if (listed.length > 0)
    sections.push(['<other_files>', ...listed.slice(0, MOST_LISTED), ...unlisted, '</other_files>'].join('\n'));

  if (passing && diff.text !== '') {
    const rest = diff.text.length > DIFF_LENGTH ? ` The whole diff is the source "${CHANGES}".` : '';
    const lead = `The skill last passed as v${passing.version}, and has changed since as follows. Keep what was meant, and fix what broke.${rest}`;
    sections.push(`<changes>\n${lead}\n${shortened(diff.text, DIFF_LENGTH, 0)}\n</changes>`);
  }
  return { sections, shown, files, changes: diff.text, is_cut: listed.length > 0 || diff.text.length > DIFF_LENGTH };
}

/** What a proposer is sent of a skill before any trace is known, for an estimate. */
export function shownText(skill: SkillSnapshot): string {
  return describeSkill(skill, []).sections.join('\n\n');
}
