import { expect, it } from 'vitest';
import { skillOf } from '@/testing/benchmark-tools';
import { withSkillText } from './snapshot';

it('hashes paths and bytes, and not the order of the files or the name given', () => {
  const { hash } = skillOf({ 'SKILL.md': '# a', 'b.md': 'b' });
  expect(skillOf({ 'b.md': 'b', 'SKILL.md': '# a' }, 'other').hash).toBe(hash);
  expect(skillOf({ 'SKILL.md': '# a', 'c.md': 'b' }).hash).not.toBe(hash);
  expect(skillOf({ 'SKILL.md': '# a', 'b.md': 'c' }).hash).not.toBe(hash);
});

it('keeps the other files, the line endings and the byte order mark under a new text', () => {
  const skill = skillOf({ 'SKILL.md': '\uFEFF# a\r\nOld.\r\n', 'b.md': 'b' });
  const edited = withSkillText(skill, '# a\nNew.\n');
  expect(edited).toEqual(skillOf({ 'SKILL.md': '\uFEFF# a\r\nNew.\r\n', 'b.md': 'b' }));
  expect(withSkillText(skill, skill.text).hash).toBe(skill.hash);
});

it.each([
  ['is empty', ' \n'],
  ['is not UTF-8', Buffer.from('# a', 'utf16le')],
  ['limit of 1 MB', 'x'.repeat(2 ** 20 + 1)],
])('refuses a SKILL.md with "%s"', (cause, content) => {
  expect(() => skillOf({ 'SKILL.md': content })).toThrow(cause);
});
