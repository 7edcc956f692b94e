import { splitFrontmatter } from './parse-skill';
import type { SkillVersion } from './skill';
import { withSkillText } from './snapshot';

/** A version from traffic, with the other's files and frontmatter in place of those that traffic did not show. */
function filledFrom(seen: SkillVersion, other: SkillVersion): SkillVersion {
  if (!seen.seen_in_traffic) return seen;
  const plain = other.text.replace(/\r\n?/g, '\n');
  const frontmatter = plain.slice(0, plain.length - splitFrontmatter(plain).body.trimStart().length);
  const text = splitFrontmatter(seen.text).lines.length > 0 ? seen.text : frontmatter + seen.text;
  return { ...seen, ...withSkillText(other, text) };
}

/** Two versions to diff, so that what was never seen of one does not show as deleted. */
export function comparable(from: SkillVersion, to: SkillVersion): [SkillVersion, SkillVersion] {
  return [filledFrom(from, to), filledFrom(to, from)];
}
