import { isDeepStrictEqual } from 'node:util';
import type { BenchmarkPrompt } from '@/core/benchmarks/prompt-schema';
import { textTokens } from '@/core/dialects/estimate-tokens';
import { formatCount } from '@/core/format/number';
import { maskSecrets } from '@/core/secrets/mask';
import { MASK } from '@/core/secrets/rule';
import {
  ADVISED_LINES,
  ADVISED_TOKENS,
  DESCRIPTION_LENGTH,
  parseSkill,
  splitFrontmatter,
} from '@/core/skills/parse-skill';
import { withPlainNewlines } from '@/core/text';
import { applyEdits, MOST_EDITS, type Refusal } from './edits';
import { findMemorised } from './memorised';
import { markerLine } from './merge-texts';
import { newLines, type TextChange } from './plain-words';
import type { Edit } from './proposal';

/** Compact skills do far better than exhaustive ones, and every token is paid for on every use. */
export const MOST_GROWTH_TOKENS = 500;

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

function sizeProblem({ before, after }: TextChange): string | null {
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

/** The rules for any new text, whoever wrote it. Null if it may be tried. */
export function checkText(change: TextChange, prompts: readonly BenchmarkPrompt[]): string | null {
  const marker = markerLine(change.before) === null && markerLine(change.after);
  if (marker)
    return `Line ${marker} still marks a conflict. Keep the text that you want, and delete the three markers.`;
  if (change.after.trim() === change.before.trim()) return 'The edit changes nothing.';
  if (/[^\P{Cc}\n\r\t]|\p{Cs}/u.test(newLines(change))) return 'The edit adds control characters.';
  return secretProblem(change) ?? frontmatterProblem(change) ?? findMemorised(change, prompts).refusal;
}

/** Applies a proposer's edits, which must also be few and small. */
export function checkEdits(
  skillText: string,
  edits: readonly Edit[],
  prompts: readonly BenchmarkPrompt[],
): { text: string } | Refusal {
  if (edits.length === 0) return { refusal: 'The proposer found nothing to change.' };
  if (edits.length > MOST_EDITS) {
    return { refusal: `The proposer made ${edits.length} edits; at most ${MOST_EDITS} are allowed.` };
  }
  const applied = applyEdits(skillText, edits);
  if ('refusal' in applied) return applied;
  const change = { before: withPlainNewlines(skillText), after: applied.text };
  const refusal = sizeProblem(change) ?? checkText(change, prompts);
  return refusal === null ? applied : { refusal };
}
