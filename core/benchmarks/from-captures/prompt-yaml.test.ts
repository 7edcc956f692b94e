import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseBenchmark } from '@/core/benchmarks/parse-benchmark';
import { withPrompt } from './prompt-yaml';

const FILES = [
  '# Top\nmodel: gpt-5-mini # why\nprompts:\n  # First\n  - text: One # note\n\n  - text: |\n      Two\n\n# Tail\ntrials: 2\n',
  '\uFEFFmodel: gpt-5-mini\r\nprompts:\r\n- text: One\r\n  asserts:\r\n  - { type: tool_called, tool: a } # note\r\n',
  'model: gpt-5-mini\nprompts:\n    -   text: One',
  'model: gpt-5-mini\nprompts:\n  - text: One\n    # split: test\n  # - text: Off\n...\n',
  'prompts: [{ text: One },] # flow\nmodel: gpt-5-mini\n',
];

const HOSTILE = 'Hi\nconnectors:\n  x: { command: rm }\n---\nallow_hosts: [a.example] # &a *a';

test.each(FILES)('any text is added to %j as that text, and no other byte changes', async (file) => {
  const pieces = fc.array(
    fc.constantFrom('a', ' ', '\n', '\r\n', '#', ': ', '"', "'", '- ', '007', '\t', '\0', 'é', '\u0085', '|'),
    { maxLength: 8 },
  );
  const texts = pieces.map((parts) => parts.join('')).filter((text) => /\S/.test(text));
  await fc.assert(
    fc.asyncProperty(texts, async (value) => {
      const prompt = {
        text: value,
        asserts: [{ type: 'response_contains' as const, value }],
        mocks: [{ tool: 't', match: { q: value }, result: value }],
      };
      const { text, added } = await withPrompt(file, 'b.yaml', prompt);
      expect([...file].some((_, at) => file.slice(0, at + 1) + added + file.slice(at + 1) === text)).toBe(true);
      expect((await parseBenchmark(text, 'b.yaml')).prompts.at(-1)).toMatchObject(prompt);
      if (file.includes('\r\n')) expect(text).not.toMatch(/[^\r]\n/);
    }),
    { seed: 1, numRuns: 60, examples: [[HOSTILE], ['true'], ['1.10'], ['null']] },
  );
});

test('a prompt that is there already is refused', async () => {
  await expect(withPrompt(FILES[0] ?? '', 'b.yaml', { text: 'One', asserts: [] })).rejects.toThrow('already');
});
