import { SkillgaugeError } from '@/core/errors';
import { splitFrontmatter } from '@/core/skills/parse-skill';
import { withPlainNewlines } from '@/core/text';

/** A SKILL.md with another description, and every other line as it was. */
export function withDescription(skillText: string, description: string): string {
  const text = withPlainNewlines(skillText);
  const { lines } = splitFrontmatter(text);
  if (lines.length === 0) throw new SkillgaugeError('invalid', 'This SKILL.md has no frontmatter. Add it first.');
  const flat = description.replace(/\s+/g, ' ').trim();
  const entry = `description: ${/^\p{L}/u.test(flat) && !/:(?: |$)| #/.test(flat) ? flat : JSON.stringify(flat)}`;
  const start = lines.findIndex((line) => /^description *:/i.test(line));
  const next = lines.findIndex((line, at) => at > start && /^(?:#|[\w-]+ *:)/.test(line));
  const edited =
    start < 0 ? [...lines, entry] : lines.toSpliced(start, (next < 0 ? lines.length : next) - start, entry);
  return text.replace(lines.join('\n'), () => edited.join('\n'));
}
