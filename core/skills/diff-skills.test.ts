import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { applyPatch } from 'diff';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readSkillFolder } from '@/adapters/files/skill-folder';
import { skillOf } from '@/testing/benchmark-tools';
import { corpusPath, describeCorpus } from '@/testing/corpus';
import { tempFolder } from '@/testing/temp-folder';
import { diffSkills } from './diff-skills';
import { skillPatch } from './skill-patch';
import { snapshotOf } from './snapshot';

const skill = (text) => skillOf({ 'SKILL.md': text });
const linesOf = (diff) => diff.files.flatMap((file) => file.hunks.flatMap((hunk) => hunk.lines));
const marked = (line) => line.segments.map(({ text, changed }) => (changed ? `[${text}]` : text)).join('');

function expectLinesFromTheTexts(from, to) {
  const [old, next] = [from.text.split('\n'), to.text.split('\n')];
  for (const { old_line, new_line, segments } of linesOf(diffSkills(from, to))) {
    const text = segments.map((segment) => segment.text).join('');
    if (old_line !== null) expect(text).toBe(old[old_line - 1]);
    if (new_line !== null) expect(text).toBe(next[new_line - 1]);
  }
}

describe('diffSkills', () => {
  it('marks the words that changed, and numbers the lines', () => {
    const diff = diffSkills(
      skill('# a\nUse the old slow query to count.\n'),
      skill('# a\nUse the new fast query to count.\n'),
    );
    expect(linesOf(diff).map((line) => [line.kind, line.old_line, line.new_line, marked(line)])).toEqual([
      ['context', 1, 1, '# a'],
      ['removed', 2, null, 'Use the [old slow] query to count.'],
      ['added', null, 2, 'Use the [new fast] query to count.'],
    ]);
  });

  it('marks single characters in text without spaces, and nothing in a rewrite', () => {
    expect(linesOf(diffSkills(skill('商品を検索する'), skill('注文を検索する'))).map(marked)).toEqual([
      '[商品]を検索する',
      '[注文]を検索する',
    ]);
    expect(
      linesOf(diffSkills(skill('Count a product'), skill('Refund a customer')))
        .map(marked)
        .join(),
    ).not.toContain('[');
  });

  it('sees no change in line endings, a byte order mark or the last newline', () => {
    expect(diffSkills(skill('a\nb\n'), skill('\uFEFFa\r\nb')).files).toEqual([]);
    expect(diffSkills(skill('a\nb\n'), skill('a\r\nc\r\n'))).toMatchObject({ added: 1, removed: 1 });
  });

  it('covers every file of the folder', () => {
    const from = skillOf({ 'SKILL.md': 'a', 'gone.md': 'x', 'logo.png': Buffer.from([0, 1]), 'same.md': 's' });
    const to = skillOf({ 'SKILL.md': 'b', 'API.md': 'y\nz', 'logo.png': Buffer.from([0, 2]), 'same.md': 's' });
    expect(diffSkills(from, to).files).toMatchObject([
      { path: 'SKILL.md', status: 'changed' },
      { path: 'API.md', status: 'added', added: 2 },
      { path: 'gone.md', status: 'removed', removed: 1 },
      { path: 'logo.png', binary: true },
    ]);
  });

  it('replaces in one hunk where two large texts have too little in common', () => {
    const text = (word) => `# a\n${Array.from({ length: 80_000 }, (_, line) => `${word} ${line}`).join('\n')}\nend`;
    const [from, to] = [skill(text('old')), skill(text('new'))];
    expect(diffSkills(from, to)).toMatchObject({ added: 80_000, removed: 80_000 });
    expect(applyPatch(from.text, skillPatch(from, to)) === to.text).toBe(true);
  });

  it('shows lines as they are in the texts, and its patch leads from one to the other', () => {
    const text = fc
      .array(fc.constantFrom('a', 'b', 'word', ' ', '\n', '-', '字', '😀'))
      .map((parts) => `# a\n${parts.join('')}`);
    fc.assert(
      fc.property(text, text, (before, after) => {
        expectLinesFromTheTexts(skill(before), skill(after));
        expect(applyPatch(before, skillPatch(skill(before), skill(after)))).toBe(after);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

it('writes a patch that git applies, to the byte', () => {
  const before = { 'SKILL.md': '# a\r\nOld.\r\n', 'gone.md': 'x\n' };
  const folder = tempFolder({ 'my skill/SKILL.md': before['SKILL.md'], 'my skill/gone.md': before['gone.md'] });
  const patch = skillPatch(skillOf(before), skillOf({ 'SKILL.md': '# a\r\nNew.\r\n', 'docs/new.md': 'y' }), 'my skill');
  execFileSync('git', ['apply', '--whitespace=nowarn'], { cwd: folder, input: patch });
  expect(readFileSync(join(folder, 'my skill/SKILL.md'), 'utf8')).toBe('# a\r\nNew.\r\n');
  expect(readFileSync(join(folder, 'my skill/docs/new.md'), 'utf8')).toBe('y');
  expect(() => readFileSync(join(folder, 'my skill/gone.md'))).toThrow('ENOENT');
});

describeCorpus('published histories', () => {
  it.each(['brainstorming', 'systematic-debugging', 'copywriting'])('diffs each step of %s', async (name) => {
    const read = (version) => readSkillFolder(corpusPath('skills-history', name, `v${version}.md`));
    for (let version = 1; version < 5; version++) {
      const [from, to] = [await read(version), await read(version + 1)];
      expect(diffSkills(from, to).added).toBeGreaterThan(0);
      expectLinesFromTheTexts(from, to);
    }
  });
});

it('shows a change of mode alone, and writes it into the patch', () => {
  const version = (text, executable) =>
    snapshotOf([
      { path: 'SKILL.md', content: Buffer.from(text) },
      { path: 'run it.sh', content: Buffer.from('true\n'), executable },
    ]);
  expect(diffSkills(version('a\n', true), version('a\n', false)).files).toMatchObject([
    { path: 'run it.sh', status: 'changed', executable: false, hunks: [] },
  ]);
  expect(diffSkills(version('a\n', undefined), version('a\n', true)).files).toEqual([]);

  const folder = tempFolder({ 'SKILL.md': 'a\n', 'run it.sh': 'true\n' });
  execFileSync('git', ['apply'], { cwd: folder, input: skillPatch(version('a\n', false), version('b\n', true)) });
  expect(readFileSync(join(folder, 'SKILL.md'), 'utf8')).toBe('b\n');
  expect(statSync(join(folder, 'run it.sh')).mode & 0o100).toBe(0o100);
});
