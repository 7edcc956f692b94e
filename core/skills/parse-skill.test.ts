import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readSkillFolder } from '@/adapters/files/skill-folder';
import { corpusPath, describeCorpus } from '@/testing/corpus';
import { parseSkill } from './parse-skill';

describe('parseSkill', () => {
  it.each([
    ['plain frontmatter', '---\nname: a\ndescription: Does it.\n---\nBody', 'a', 'Does it.'],
    [
      'CRLF, a BOM and a space after the dashes',
      '\uFEFF--- \r\nname: a\r\ndescription: Does it.\r\n---\r\n',
      'a',
      'Does it.',
    ],
    ['a folded description', '---\nname: a\ndescription: >\n  Does\n  it.\n---\n', 'a', 'Does it.'],
    [
      'a colon',
      '---\nname: a\ndescription: Use when: asked,\n  or not\nlicense: MIT\n---\n',
      'a',
      'Use when: asked, or not',
    ],
    ['a leading @', '---\nname: "a"\ndescription: @Observable state\n---\n', 'a', '@Observable state'],
    ['stray quotes', '---\nname: a\ndescription: "Say "hi" to them"\n---\n', 'a', 'Say "hi" to them'],
    ['a mistake in another key', '---\nname: a\ndescription: |\n  Does it.\nhint: [x] [y]\n---\n', 'a', 'Does it.'],
    ['a name that looks like a number', '---\nname: 007\ndescription: 1.10\n---\n', '007', '1.10'],
    ['capital keys', '---\nName: a\nDescription: Does it.\n---\n', 'a', 'Does it.'],
    ['no frontmatter', '# my-skill\nFinds products.\n## When to use\n- Always', 'my-skill', 'Finds products.'],
    [
      'a title for a heading',
      '# My Skill\n\n---\n**Tier**: 1\n\nFinds\nproducts.\n\nMore.',
      'folder',
      'Finds products.',
    ],
    ['empty frontmatter', '---\n---\n```\ncode\n```\nFinds products.', 'folder', 'Finds products.'],
    ['only a heading', '# My Skill', 'folder', 'My Skill'],
  ])('reads a skill with %s', (_, text, name, description) => {
    expect(parseSkill(text, 'folder')).toMatchObject({ name, description });
  });

  it('gives any text a storable name', () => {
    const line = fc.oneof(
      fc.constantFrom('---', 'name:', 'name: \0', 'description: [', '# '),
      fc.string({ unit: 'binary' }),
    );
    fc.assert(
      fc.property(fc.array(line), (lines) => {
        expect(parseSkill(lines.join('\n'), 'folder').name).toMatch(/^[^\0\n]{1,200}$/);
      }),
      { seed: 1 },
    );
  });
});

describeCorpus('published skills', () => {
  it('all load with the name and description that their authors gave', async () => {
    const index = JSON.parse(readFileSync(corpusPath('skills', 'index.json'), 'utf8'));
    expect(index).toHaveLength(61);
    for (const { file, name, description } of index) {
      const skill = await readSkillFolder(corpusPath('skills', file));
      expect(skill.name, file).toBe(name ?? basename(dirname(file)));
      if (description) expect(skill.description, file).toBe(description.trim());
      else expect(skill.description, file).toMatch(/^[^#*-].{20,}/);
    }
  });
});
