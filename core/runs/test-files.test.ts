import { expect, it } from 'vitest';
import { parseBenchmark } from '@/core/benchmarks/parse-benchmark';
import { skillOf } from '@/testing/benchmark-tools';
import { withoutAnswers } from './test-files';

it.each(['../shop', '../shop/SKILL.md'])('keeps verifiers and results in the skill %s from a trial', async (path) => {
  const asserts = [{ type: 'command', run: 'sh verify.sh', files: ['../shop/checks', '../shop/answer.txt'] }];
  const text = JSON.stringify({ model: 'm', skills: [{ path }], prompts: [{ text: 'Go', asserts }] });
  const skill = skillOf({
    'SKILL.md': '# shop\nRun checks/lint.sh.',
    'answer.txt': '42',
    'checks/lint.sh': '',
    'checks/verify.sh': '',
    'checks.md': '',
    'old.txt': 'Running benchmark: shop\n',
  });
  const [{ files }] = withoutAnswers([skill], {
    benchmark: await parseBenchmark(text, 'b.yaml'),
    folder: '/repo/tests',
  });
  expect(files.map((file) => file.path)).toEqual(['SKILL.md', 'checks.md', 'checks/lint.sh']);
});
