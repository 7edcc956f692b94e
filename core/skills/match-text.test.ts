import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isSameText, matchingVersions, withPlaceholders } from './match-text';
import { bodyOf, printedSkill, unwrapSkill } from './seen-text';

const SEEDED = { seed: 17, numRuns: 200 };
const FRONTMATTER = '---\nname: tally\ndescription: Adds up.\n---\n\n';
const words = fc.array(fc.constantFrom('add', 'the', 'rows', 'Summe', '合計', '1.', '`x`', '(a|b)'), {
  minLength: 1,
  maxLength: 6,
});
const line = words.map((list) => list.join(' '));
const body = fc
  .array(fc.oneof(line, fc.constant('')), { maxLength: 12 })
  .map((lines) => ['# Tally', ...lines, 'Done.'].join('\n'));
const shell = (output) => `Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code 0\nOutput:\n${output}\n`;
const numbered = (text) =>
  text
    .split('\n')
    .map((each, at) => `${String(at + 1).padStart(6)}\t${each}`)
    .join('\n');
const fromClaude = (template, folder, given) => {
  const filled = template.replaceAll('$ARGUMENTS', () => given).replaceAll(`\${CLAUDE_SKILL_DIR}`, folder);
  const appended = given && !template.includes('$ARGUMENTS') ? `\n\nARGUMENTS: ${given}` : '';
  return unwrapSkill(`Base directory for this skill: ${folder}\n\n${filled}${appended}`, given);
};

describe("a skill's text", () => {
  it('is the same however a client hands it over', () => {
    fc.assert(
      fc.property(body, line, (text, given) => {
        const file = FRONTMATTER + text;
        const seen = [
          fromClaude(text, '/home/a/.claude/skills/tally', given),
          unwrapSkill(`<skill>\n<name>tally</name>\n<path>/s/SKILL.md</path>\n${file}\n</skill>`),
          unwrapSkill(
            `<activated_skill name="tally">\n  <instructions>\n    ${text}\n  </instructions>\n<available_resources>`,
          ),
          unwrapSkill(
            `<skill_content name="tally">\n# Skill: tally\n\n${text}\n\nBase directory for this skill: /s\nRelative paths in this skill`,
          ),
          unwrapSkill(file.replaceAll('\n', '\r\n')),
          printedSkill(shell(file), 200),
          printedSkill(shell(numbered(file)), Infinity),
          printedSkill(JSON.stringify({ output: file }), Infinity),
        ];
        for (const each of seen) expect([bodyOf(each.text), each.whole]).toEqual([text, true]);
      }),
      SEEDED,
    );
  });

  it('is one version whatever was filled in, and another once a line is added', () => {
    const given = fc.constantFrom('', '342', 'the', 'pull request 7', 'one\ntwo');
    const place = fc.constantFrom(
      'Review $ARGUMENTS now.',
      'Review: $ARGUMENTS',
      `Run \${CLAUDE_SKILL_DIR}/go.sh $ARGUMENTS now`,
    );
    fc.assert(
      fc.property(body, place, given, given, (text, placed, first, second) => {
        const template = `${text}\n${placed}\nEnd.`;
        const stored = withPlaceholders(fromClaude(template, '/home/a/tally', first));
        const later = fromClaude(template, '/home/b/tally', second);
        const edited = fromClaude(`${template}\nAlso test.`, '/home/b/tally', second);
        for (const known of [stored, FRONTMATTER + template]) {
          expect([isSameText(known, later), isSameText(known, edited)]).toEqual([true, false]);
        }
        expect(stored).not.toMatch(/home\/a|342/);
      }),
      SEEDED,
    );
  });

  it.each([
    ['Review $ARGUMENTS', 'Review $ARGUMENTS with care', '12'],
    ['Review $ARGUMENTS', 'Review $ARGUMENTS with care', ''],
    ["awk '{print $1}'", "awk '{print $2}'", ''],
  ])('is another after an edit beside a placeholder (%#)', (before, after, given) => {
    expect(isSameText(before, fromClaude(after, '/s/tally', given))).toBe(false);
  });

  it('is not whole where the output was cut, and then counts only for the one version that begins so', () => {
    const opening = `${FRONTMATTER}${'A line of the skill.\n'.repeat(20)}`.trimEnd();
    const versions = [{ text: `${opening}\nOld end.` }, { text: `${opening}\nNew end.` }];
    for (const seen of [
      printedSkill(shell(opening), 25),
      printedSkill(shell(`${opening}…90 tokens truncated…end.`), 900),
    ]) {
      expect(seen.whole).toBe(false);
      expect(matchingVersions(versions.slice(1), seen)).toEqual(versions.slice(1));
      expect(matchingVersions(versions, seen)).toEqual([]);
    }
  });
});
