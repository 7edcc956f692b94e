import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parseSkill } from '@/core/skills/parse-skill';
import { corpusPath, describeCorpus } from '@/testing/corpus';
import { heldOut, routeSet, topOne } from '@/testing/routing-corpus';
import { checkRouting } from './check-routing';

describeCorpus('routing of labelled queries', () => {
  it.each([
    ['tools', 0.451],
    ['tools with 5 examples each', 0.596],
    ['skills', 0.624],
  ] as const)('beats the best untuned baseline on %s', (set, baseline) => {
    const prompts = routeSet(corpusPath(), set);
    expect(Math.min(topOne(prompts), topOne(heldOut(prompts)))).toBeGreaterThan(baseline);
  });

  it('flags at most a third of the skill queries, which go wrong twice as often as the rest', () => {
    const prompts = routeSet(corpusPath(), 'skills');
    const flagged = prompts.filter(({ conflict }) => conflict);
    expect(flagged.length).toBeLessThanOrEqual(prompts.length / 3);
    expect(1 - topOne(flagged)).toBeGreaterThan(2 * (1 - topOne(prompts.filter(({ conflict }) => !conflict))));
  });

  it('gives the known figure for the classic rule', () => {
    expect(topOne(routeSet(corpusPath(), 'skills', 'jaccard'))).toBeCloseTo(0.421, 3);
  });

  it.each([
    ['Convert this PDF to Markdown', 'convert-pdf-to-md'],
    ['Convert report.docx into Markdown', 'convert-word-to-md'],
    ['Convert my Excel file to md', 'convert-excel-to-md'],
    ['Unit tests with NUnit, following best practices', 'csharp-nunit'],
    ['Convert this file to Markdown', null],
  ])('tells real siblings apart for "%s"', (text, route) => {
    const names = ['convert-pdf-to-md', 'convert-word-to-md', 'convert-excel-to-md', 'csharp-xunit', 'csharp-nunit'];
    const candidates = names.map((name) => ({
      ...parseSkill(readFileSync(corpusPath('skills/copilot', name, 'SKILL.md'), 'utf8'), name),
      kind: 'skill' as const,
      examples: [],
    }));
    expect(checkRouting(candidates, [{ text, expected: null }]).prompts).toMatchObject([
      route ? { route, conflict: false } : { conflict: true },
    ]);
  });
});
