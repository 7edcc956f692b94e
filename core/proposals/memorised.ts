import type { Assertion } from '@/core/benchmarks/assertions/assertion';
import type { BenchmarkPrompt } from '@/core/benchmarks/prompt-schema';
import type { SkillSnapshot } from '@/core/skills/skill';
import { textOf } from '@/core/skills/skill-file';
import { newLines, newWordRuns, plainWords, type TextChange, wordRuns } from './plain-words';

/** So many words in a row are a copy, and no coincidence. */
const COPIED_WORDS = 8;
/** A shorter prompt, such as "count products", is a phrase that any skill may need. It counts only if it is quoted. */
const SHORTEST_PROMPT = 20;
/** One expected word may be the very rule that was missing. This many are a table of answers. */
const TABLE_OF_ANSWERS = 3;

export interface Memorised {
  refusal: string | null;
  /** Expected values that the edit brings in, and that may be a fair instruction. */
  doubtful: string[];
}

/** The fixed texts that an assertion wants in the reply, and a file's figures. A pattern counts where it spells one out. */
function expectedTexts(assertion: Assertion): string[] {
  if (assertion.type === 'response_contains') return [assertion.value];
  if (assertion.type === 'file_contains')
    return !assertion.negate && /\d\d/.test(assertion.value) ? [assertion.value] : [];
  if (assertion.type !== 'regex' || assertion.negate) return [];
  const spelled = assertion.value.replace(/\\b|[,. ]\?|\(\?:|[()^$]/g, '').replace(/\\s[*+?]?|\\(?=\W)/g, ' ');
  return spelled.split('|').filter((text) => !/[\\[*+?{]/.test(text));
}

/** Each expected text with the number of prompts that expect it. What a prompt itself says is no answer. */
function expectedAnswers(prompts: readonly BenchmarkPrompt[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { turns, asserts } of prompts) {
    const asked = plainWords(turns.join(' '));
    for (const answer of new Set(asserts.flatMap(expectedTexts).map(plainWords))) {
      if (answer.length > 1 && !asked.includes(answer)) counts.set(answer, (counts.get(answer) ?? 0) + 1);
    }
  }
  return counts;
}

/** A status code, a parameter's value, a count of tries or a factor can equal an answer by chance. */
function withoutSettings(text: string): string {
  return text.replace(
    /\b(?:HTTP|status) \d{3}\b|\w=\d+|\b\d+ (?:times|seconds|tries|attempts)\b|(?<=\S) [*/%] \d+\b/gi,
    ' ',
  );
}

function isQuoted(prompt: string, text: string): boolean {
  const forms = /[?？]$/.test(prompt) ? [prompt] : [`"${prompt}"`, `'${prompt}'`, `“${prompt}”`];
  return forms.some((form) => text.toLowerCase().includes(form.toLowerCase()));
}

/** The most bytes of a file that is searched for an expected answer. */
const LARGEST_SEARCHED = 200_000;

function wordsIn(versions: readonly SkillSnapshot[]): string {
  const files = versions.flatMap((version) =>
    version.files.filter(({ content }) => content.length <= LARGEST_SEARCHED),
  );
  return ` ${files.map(({ content }) => plainWords(textOf(content) ?? '')).join(' ')} `;
}

/**
 * Whether an edit teaches the benchmark's own prompts or answers, which would raise the score and help no one. An answer
 * that a `known` version has in any file is only doubtful: bringing one file into line with another is a fair fix.
 */
export function findMemorised(
  change: TextChange,
  prompts: readonly BenchmarkPrompt[],
  known: readonly SkillSnapshot[] = [],
): Memorised {
  const before = ` ${plainWords(change.before)} `;
  const lines = newLines(change);
  const added = plainWords(lines);
  const runs = newWordRuns(change, COPIED_WORDS);
  const isPasted = (turn: string): boolean => {
    const words = plainWords(turn);
    const isWhole = words.length >= SHORTEST_PROMPT ? added.includes(words) : isQuoted(turn.trim(), lines);
    if (isWhole && !before.includes(words)) return true;
    return wordRuns(turn, COPIED_WORDS).some((run) => runs.has(run));
  };
  if (prompts.some(({ turns }) => turns.some(isPasted))) {
    return { refusal: "The edit pastes in one of the benchmark's prompts.", doubtful: [] };
  }

  const stated = ` ${plainWords(withoutSettings(lines))} `;
  const found = [...expectedAnswers(prompts)].filter(
    ([answer]) => stated.includes(` ${answer} `) && !before.includes(` ${answer} `),
  );
  const stock = found.length > 0 ? wordsIn(known) : '';
  const brought = found.filter(([answer]) => !stock.includes(` ${answer} `));
  // What most prompts expect is a house style, such as a closing line, and belongs in the skill.
  const particular = brought.filter(([, count]) => count * 2 < prompts.length);
  const pasted =
    brought.some(([answer]) => /\d\d/.test(answer)) ||
    particular.some(([answer]) => answer.includes(' ')) ||
    particular.length >= TABLE_OF_ANSWERS;
  const refusal = pasted ? "The edit pastes in one of the benchmark's expected answers." : null;
  return { refusal, doubtful: found.map(([answer]) => answer) };
}
