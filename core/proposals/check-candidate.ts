import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { sum } from '@/core/arithmetic';
import { isBenchmarkFile, isResultFile } from '@/core/benchmarks/is-benchmark-file';
import type { BenchmarkPrompt } from '@/core/benchmarks/prompt-schema';
import { textTokens } from '@/core/dialects/estimate-tokens';
import { formatBytes, formatCount } from '@/core/format/number';
import { groupBy } from '@/core/group-by';
import { LIMITS } from '@/core/limits';
import { maskSecrets } from '@/core/secrets/mask';
import { MASK } from '@/core/secrets/rule';
import {
  ADVISED_LINES,
  ADVISED_TOKENS,
  DESCRIPTION_LENGTH,
  parseSkill,
  splitFrontmatter,
} from '@/core/skills/parse-skill';
import type { SkillSnapshot } from '@/core/skills/skill';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { withFileTexts } from '@/core/skills/snapshot';
import { withPlainNewlines } from '@/core/text';
import { pathProblem, skillPath } from './editable-files';
import { applyEdits, MOST_EDITS, MOST_FILES, mayNotEdit, type Refusal } from './edits';
import { asOneChange, changedTexts, type FileChange, fileText } from './file-changes';
import { findMemorised } from './memorised';
import { markerLine } from './merge-texts';
import { newLines, type TextChange } from './plain-words';
import type { Edit } from './proposal';

/** Compact skills do far better than exhaustive ones, and every token is paid for on every use. */
export const MOST_GROWTH_TOKENS = 500;
/** For the other files together. They are read only when needed, and a person has to review them. */
export const MOST_FILE_GROWTH_TOKENS = 2000;

/** As written, for frontmatter that is not quite YAML, and as read, since YAML has many ways to write a key. */
function besideDescription(text: string): unknown[] {
  const { lines, fields } = splitFrontmatter(withPlainNewlines(text));
  const entries = lines.join('\n').split(/\n(?=\S.*:|[?:])/);
  return [
    entries.map((entry) => entry.trim()).filter((entry) => entry !== '' && !/^description *:/i.test(entry)),
    // Fixing the description may make the rest readable for the first time.
    Object.keys(fields).filter(
      (key) => !/^description$/i.test(key) && !lines.some((line) => line.startsWith(`${key}:`)),
    ),
  ];
}

/** Frontmatter beside the description can give an agent tools and commands. */
export function changesSettings({ before, after }: TextChange): boolean {
  return !isDeepStrictEqual(besideDescription(before), besideDescription(after));
}

function frontmatterProblem({ before, after }: TextChange): string | null {
  const [old, next] = [splitFrontmatter(before), splitFrontmatter(after)];
  if (old.well_formed && !next.well_formed) return 'The edit breaks the frontmatter: it is no longer valid YAML.';
  const [was, is] = [parseSkill(before, ''), parseSkill(after, '')];
  if (is.name !== was.name) return "The edit changes or removes the skill's name.";
  if (changesSettings({ before, after })) return 'The edit changes frontmatter other than the description.';
  if (old.fields.description && !next.fields.description) return 'The edit removes the description.';
  if (is.description !== was.description && is.description.length > DESCRIPTION_LENGTH) {
    return `The description would be over ${formatCount(DESCRIPTION_LENGTH)} characters.`;
  }
  return is.body.trim() === '' ? 'The edit leaves the skill without instructions.' : null;
}

function sizeProblem(changes: readonly Omit<FileChange, 'is_script'>[]): string | null {
  const added = sum(
    changes.map(({ path, before, after }) =>
      path === SKILL_FILE ? 0 : Math.max(0, textTokens(after) - textTokens(before)),
    ),
  );
  if (added > MOST_FILE_GROWTH_TOKENS) {
    const limit = formatCount(MOST_FILE_GROWTH_TOKENS);
    return `The edit adds about ${formatCount(added)} tokens to the skill's other files, over the size budget of ${limit}.`;
  }
  const { before, after } = asOneChange(changes.filter(({ path }) => path === SKILL_FILE));
  const growth = textTokens(after) - textTokens(before);
  if (growth > MOST_GROWTH_TOKENS) {
    return `The edit adds about ${formatCount(growth)} tokens, over the size budget of ${MOST_GROWTH_TOKENS}.`;
  }
  const fits = (text: string): boolean =>
    textTokens(text) <= ADVISED_TOKENS && text.split('\n').length <= ADVISED_LINES;
  if (fits(after) || !fits(before)) return null;
  return `The edit takes the skill over the size budget of ${formatCount(ADVISED_TOKENS)} tokens or ${ADVISED_LINES} lines.`;
}

function secretProblem({ before, after }: TextChange): string | null {
  // Pages and captures show the mask, so it can be copied into an edit.
  if (maskSecrets(before) !== before && after.split(MASK).length > before.split(MASK).length)
    return `The edit writes ${MASK} into a skill that holds a secret. Name a variable instead.`;
  const known = new Set(before.split(/\s+/));
  const masked = new Set(maskSecrets(after).split(/\s+/));
  const hidden = after.split(/\s+/).some((word) => !masked.has(word) && !known.has(word));
  return hidden ? 'The edit adds what looks like a secret. Name a variable instead.' : null;
}

function fileProblem(change: FileChange): string | null {
  const { path, before, after } = change;
  const where = path === SKILL_FILE ? '' : ` of ${path}`;
  const marker = markerLine(before) === null && markerLine(after);
  if (marker)
    return `Line ${marker}${where} still marks a conflict. Keep the text that you want, and delete the three markers.`;
  if (path === SKILL_FILE) return secretProblem(change) ?? frontmatterProblem(change);
  if (after.trim() === '') return `The edit leaves ${path} empty.`;
  const [name, content] = [posix.basename(path), Buffer.from(after)];
  if (isBenchmarkFile(name, content) || isResultFile(name, content))
    return mayNotEdit(path, 'benchmarks and their results are not part of a skill');
  return secretProblem(change);
}

/**
 * The skill with these texts, by path, if they keep the rules that hold whoever wrote them. An expected answer that is
 * in one of the `known` versions already is not held against them.
 */
export function checkTexts(
  base: SkillSnapshot,
  texts: ReadonlyMap<string, string>,
  prompts: readonly BenchmarkPrompt[],
  known: readonly SkillSnapshot[],
): SkillSnapshot | Refusal {
  let next = base;
  for (const [path, text] of texts) {
    const isTooLarge = Buffer.byteLength(text) > LIMITS.skillFileBytes;
    const problem = isTooLarge
      ? `it is over the limit of ${formatBytes(LIMITS.skillFileBytes)}`
      : pathProblem(next, path);
    if (problem !== null) return { refusal: mayNotEdit(path, problem) };
    const lines = newLines({ before: fileText(base, path) ?? '', after: withPlainNewlines(text) });
    if (/[^\P{Cc}\n\r\t]|\p{Cs}/u.test(lines)) return { refusal: 'The edit adds control characters.' };
    if (path === SKILL_FILE && text.trim() === '')
      return { refusal: 'The edit leaves the skill without instructions.' };
    next = withFileTexts(next, new Map([[path, text]]));
  }
  const changes = changedTexts(base, next);
  if (changes.every(({ before, after }) => after.trim() === before.trim()))
    return { refusal: 'The edit changes nothing.' };
  const refusal = changes.map(fileProblem).find(Boolean) ?? findMemorised(asOneChange(changes), prompts, known).refusal;
  return refusal ? { refusal } : next;
}

/** Applies a proposer's edits, which must also be few and small. */
export function checkEdits(
  base: SkillSnapshot,
  edits: readonly Edit[],
  prompts: readonly BenchmarkPrompt[],
  known: readonly SkillSnapshot[] = [base],
): SkillSnapshot | Refusal {
  if (edits.length === 0) return { refusal: 'The proposer found nothing to change.' };
  const counts = [...groupBy(edits, ({ file }) => skillPath(file)).values()].map(({ length }) => length);
  if (counts.length > MOST_FILES)
    return { refusal: `The proposer edited ${counts.length} files; at most ${MOST_FILES} are allowed.` };
  if (Math.max(...counts) > MOST_EDITS)
    return {
      refusal: `The proposer made ${Math.max(...counts)} edits of one file; at most ${MOST_EDITS} are allowed.`,
    };
  const texts = applyEdits(base, edits);
  if ('refusal' in texts) return texts;
  const sizes = [...texts].map(([path, after]) => ({ path, before: fileText(base, path) ?? '', after }));
  const refusal = sizeProblem(sizes);
  return refusal === null ? checkTexts(base, texts, prompts, known) : { refusal };
}
