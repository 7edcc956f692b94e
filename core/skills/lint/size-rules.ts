import type { TokenCounter } from '@/core/count-tokens';
import { formatCount } from '@/core/format/number';
import { validName } from '@/core/skills/skill-name';
import { error, type LintFinding, warning } from './finding';
import { named, type Outline } from './outline';

const BODY_TOKENS = 5000;
const BODY_LINES = 500;
const MOST_NAMED = 5;

/** Whether the body fits the advised budget, and which sections to move out if not. */
export function checkSize({ lines, first, sections }: Outline, count: TokenCounter): LintFinding[] {
  const tokensOf = (from: number, to: number): number => count(lines.slice(from - 1, to).join('\n'));
  const size = { tokens: tokensOf(first, lines.length), lines: lines.length - first + 1 };
  if (lines.slice(first - 1).every((line) => line.trim() === '')) {
    return [warning('body-empty', lines.length, 'The skill has no instructions.', 'Write them after the frontmatter.')];
  }
  const left = { ...size };
  const fits = (): boolean => left.tokens <= BODY_TOKENS && left.lines <= BODY_LINES;
  if (fits()) return [];

  const largest = sections
    .map((section) => ({ ...section, tokens: tokensOf(section.line, section.last_line) }))
    .sort((a, b) => b.tokens - a.tokens);
  const moves: string[] = [];
  for (const section of largest.slice(0, MOST_NAMED)) {
    if (fits()) break;
    moves.push(`${named(section)} to references/${validName(section.title)}.md`);
    left.tokens -= section.tokens;
    left.lines -= section.last_line - section.line + 1;
  }
  const message = `The body has ${formatCount(size.tokens)} tokens in ${formatCount(size.lines)} lines; the budget is ${formatCount(BODY_TOKENS)} tokens and ${BODY_LINES} lines.`;
  const fix =
    moves.length === 0
      ? 'Divide it with headings, then move what is seldom needed to files under references/.'
      : `Move ${moves.join(', ')}, and link to ${moves.length > 1 ? 'them' : 'it'}. That leaves about ${formatCount(Math.max(0, left.tokens))} tokens.`;
  return [(size.tokens > 2 * BODY_TOKENS ? error : warning)('body-size', largest[0]?.line ?? first, message, fix)];
}
