import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { tokenCounter } from '@/core/count-tokens';
import { lintSkill } from '@/core/skills/lint/lint-skill';
import { snapshotOf } from '@/core/skills/snapshot';
import { corpusPath, describeCorpus } from '@/testing/corpus';
import { skillText } from '@/testing/git-repository';
import { lintSkills } from './lint-skills';

const count = await tokenCounter();
function lint(text, others = []) {
  const files = [
    { path: 'SKILL.md', content: Buffer.from(text) },
    ...others.map((path) => ({ path, content: Buffer.from('x') })),
  ];
  return lintSkill(snapshotOf(files), '/skills/shop/SKILL.md', count);
}
const found = (text, others) => lint(text, others).map(({ line, rule }) => `${line} ${rule}`);
const steps = (length) => Array.from({ length }, (_, index) => `${index + 1}. Do it.`).join('\n');
const withKeys = (keys) => `---\nname: shop\ndescription: Sells.\n${keys}\n---\nSell.\n`;

it.each([
  [skillText('shop'), []],
  [withKeys('license: MIT\nallowed-tools: Read\nmetadata:\n  version: 1.0'), []],
  [`\uFEFF${skillText('shop')}`, ['1 byte-order-mark']],
  [skillText('shop').replaceAll('\n', '\r\n'), ['1 line-endings']],
  ['---\nname: shop # ours\ndescription: Posts to the #kitchen channel.\n---\nPost.\n', ['3 cut-at-comment']],
  ['---\nname: shop\ndescription: Counts\n  every # of loaves.\n---\nCount.\n', ['4 cut-at-comment']],
  ['---\nname: shop\ndescription: "Posts to #kitchen in C#." # ours\n---\nPost.\n', []],
  ['---\nname: shop\ndescription: >-\n  Posts to #kitchen.\n---\nPost.\n', []],
  ['# shop\nSells.', ['1 frontmatter-missing']],
  ['---\nname: shop\nSells.', ['1 frontmatter-missing']],
  [`\n${skillText('shop').replace('---', '--- ')}`, ['1 frontmatter-fence', '2 frontmatter-fence']],
  [skillText('shop', 'Sell.', 'Use when: selling'), ['3 frontmatter-yaml']],
  [skillText('my--Shop'), ['2 name-format', '2 name-folder']],
  ['---\nlicense: MIT\n---\nSell.', ['1 name-missing', '1 description-missing']],
  [skillText('shop', 'Sell.', '語'.repeat(1024)), ['3 description-budget']],
  [skillText('shop', 'Sell.', 'x'.repeat(1025)), ['3 description-length']],
  [
    withKeys(`version: 2\nmetadata: [a]\ncompatibility: ${'x'.repeat(501)}`),
    ['4 unknown-key', '5 field-value', '6 field-value'],
  ],
  [skillText('shop', ''), ['5 body-empty']],
  [skillText('shop', steps(15)), []],
  [skillText('shop', steps(16)), ['20 too-many-steps']],
  [skillText('shop', `\`\`\`\n${steps(16)}\n[a](gone.md)\n\`\`\``), []],
  [skillText('shop', `## Refund\n${steps(3)}\n## Rotate keys\n${steps(3)}`), ['9 several-processes']],
  [skillText('shop', `## Refund\n${steps(3)}\n## Rules\n${steps(14)}`), []],
])('case %# has the findings that it should', (text, expected) => {
  expect(found(text)).toEqual(expected);
});

it('finds references to files that the skill lacks, and no others', () => {
  const body = [
    '[a](./references/a%20b.md#top) [b](references/) [c](https://example.com/x.md) [d](#top) `[e](gone.md)` src/app.ts',
    '[f](Forms.md), then run `scripts/run.py`.',
    '[g](../other/SKILL.md) [f](Forms.md)',
  ].join('\n');
  expect(lint(skillText('shop', body), ['references/a b.md', 'references/forms.md'])).toMatchObject([
    { line: 6, rule: 'dangling-reference', severity: 'warning', message: expect.stringContaining('scripts/run.py') },
    { line: 6, rule: 'dangling-reference', severity: 'error', fix: 'Write "references/forms.md".' },
    { line: 7, rule: 'outside-reference' },
  ]);
});

it('says which section to move out of a long body', () => {
  const [finding] = lint(skillText('shop', `## Use\nSell.\n## Error codes\n${'A code.\n'.repeat(600)}## End\nStop.`));
  expect(finding).toMatchObject({
    line: 7,
    fix: expect.stringContaining('"Error codes" (lines 7-607) to references/error-codes.md'),
  });
});

it('names only lines that exist, whatever the text', () => {
  const line = fc.oneof(
    fc.constantFrom('---', 'name: a', 'description: "', '```', '## A', '1. b', '[a](%)', '\r', '<|endoftext|>'),
    fc.string(),
  );
  const holds = (lines) => {
    const text = `${lines.join('\n')}\nx`;
    return lint(text).every((finding) => finding.line >= 1 && finding.line <= text.split(/\r\n?|\n/).length);
  };
  fc.assert(fc.property(fc.array(line), holds), { seed: 6 });
});

it('finds nothing in the example skills', async () => {
  expect(await lintSkills(LOCAL_ACTOR, [packagePath('skills')])).toMatchObject({ skills: 8, findings: [] });
});

describeCorpus('real skills', () => {
  const RULES = {
    bom: 'byte-order-mark',
    crlf: 'line-endings',
    'description-over-1024': 'description-length',
    'extra-keys': 'unknown-key',
    'invalid-yaml-colon': 'frontmatter-yaml',
    'invalid-yaml-leading-@': 'frontmatter-yaml',
    'name-differs-from-folder': 'name-folder',
    'no-frontmatter': 'frontmatter-missing',
    'over-45kB': 'body-size',
    'space-after-dashes': 'frontmatter-fence',
  };

  it('reports each quirk that breaks a rule, and that rule nowhere else', async () => {
    const { findings } = await lintSkills(LOCAL_ACTOR, [corpusPath('skills')]);
    const rules = new Set(Object.values(RULES));
    for (const { file, quirks, name } of JSON.parse(readFileSync(corpusPath('skills', 'index.json'), 'utf8'))) {
      const own = findings.filter((finding) => finding.file.endsWith(`/${file}`) && rules.has(finding.rule));
      // The index has no quirk for a body a little over the budget, and knows no keys where the YAML is invalid.
      const breaches = own.filter(({ rule, severity }) =>
        rule === 'body-size' ? severity === 'error' : name !== null || rule !== 'unknown-key',
      );
      expect(new Set(breaches.map(({ rule }) => rule)), file).toEqual(
        new Set(quirks.flatMap((quirk) => RULES[quirk] ?? [])),
      );
    }
    expect(findings.filter(({ rule }) => rule === 'duplicate-name')).toHaveLength(2);
  });
});
