import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Locator, type Page } from '@playwright/test';
import type { Comparison } from '@/core/comparisons/comparison';
import type { Run } from '@/core/runs/run';
import type { Asked, MockProvider } from '@/testing/mock-provider';
import type { Said } from '@/testing/scripted-reply';
import type { RunningServer } from '@/testing/start-serve';
import { tempFolder } from '@/testing/temp-folder';

const PRICES = { small: { input: 10, output: 10 }, large: { input: 50, output: 50 } };
const PREAMBLE = Array.from({ length: 12 }, (_, index) => `Rule ${index + 1} stays as it is.`).join('\n');

/** Reads the skill, and botches the prompts that it is told to. The large model botches none. */
export function obeysSkill({ model, prompt, results: [skill] }: Asked): Said {
  if (skill === undefined) return { calls: [['read_skill', { name: 'guide' }]] };
  return model === 'small' && skill.includes(`Botch ${prompt}.`) ? 'Botched.' : 'Fine.';
}

export function writeGuide(workspace: string, lastLine: string): void {
  const text = `---\nname: guide\ndescription: How to answer.\n---\n${PREAMBLE}\n${lastLine}\n`;
  writeFileSync(join(workspace, 'guide/SKILL.md'), text);
}

/** A skill, its benchmark `shop` of four prompts that each want "fine", and a benchmark with a mistake in line 4. */
export function storyWorkspace(provider: MockProvider): string {
  const prompts = [1, 2, 3, 4].map((number) => ({
    id: `q${number}`,
    text: `Question ${number}`,
    asserts: [{ type: 'response_contains', value: 'fine' }],
  }));
  const benchmark = { project: 'shop', model: 'mock/small', trials: 2, skills: [{ path: 'guide/SKILL.md' }], prompts };
  const workspace = tempFolder({
    'skillgauge.yaml': JSON.stringify({ providers: { mock: { base_url: provider.url } }, prices: PRICES }),
    'guide/SKILL.md': '',
    'benchmark.yaml': JSON.stringify(benchmark, null, 1),
    'broken.yaml': 'model: mock/small\nprompts:\n  - id: a\n    txet: Hello\n',
  });
  writeGuide(workspace, 'Answer Question 2.');
  return workspace;
}

/** Runs `shop` as `first`, and as `second` with a version of the skill that botches one prompt. */
export async function runRegression(
  server: RunningServer,
): Promise<{ first: Run; second: Run; comparison: Comparison }> {
  const json = async (...args: string[]) => (await server.cli([...args, '--json'])).json();
  const first = await json('run', 'benchmark.yaml', '--name', 'first');
  writeGuide(server.workspace, 'Botch Question 2.');
  const second = await json(
    'run',
    'benchmark.yaml',
    '--name',
    'second',
    '--model',
    'mock/small',
    '--model',
    'mock/large',
  );
  const comparison = await json('compare', 'first', 'second');
  expect(comparison.verdict).toBe('regressed');
  return { first, second, comparison };
}

/** The figure with this label, and what is said under it. */
export function stat(page: Page, label: string): Locator {
  return page.locator('dl > div').filter({ has: page.getByRole('term').getByText(label, { exact: true }) });
}
