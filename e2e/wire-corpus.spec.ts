import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CaptureSummary } from '@/core/capture/views';
import { formatCount } from '@/core/format/number';
import { expect, testWithServer } from './fixtures';
import { consoleErrors, visit } from './page-checks';

interface Exchange {
  id: string;
  expect: { model: string | null; input_tokens: number | null; text: string; tool_calls: { name: string }[] };
}

const corpus = process.env.CORPUS_DIR;
const test = testWithServer();
test.skip(!corpus, 'CORPUS_DIR is not set');

test('every recorded exchange shows its model, tokens, tool calls and text', async ({ page }) => {
  test.slow();
  const folder = join(corpus ?? '', 'wire');
  const files = readdirSync(folder).flatMap((name) => (name.endsWith('.jsonl') ? join(folder, name) : []));
  const exchanges: Exchange[] = files.flatMap((file) =>
    readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  );
  const errors = consoleErrors(page);

  await visit(page, '/');
  await page.getByLabel('choose files').setInputFiles(files);
  await page.getByRole('link', { name: 'View captures' }).click();
  const { items }: { items: CaptureSummary[] } = await (await page.request.get('/api/v1/captures?limit=500')).json();
  expect(items).toHaveLength(280);

  await page.getByRole('table', { name: 'Captures' }).getByRole('link').first().click();
  for (const { id, source_id } of items) {
    const expected = exchanges.find((exchange) => exchange.id === source_id)?.expect;
    if (!expected) throw new Error(`${source_id} is not in the corpus.`);
    const shown = await page.waitForFunction(
      (selector) => document.querySelector(selector)?.textContent,
      `[data-capture="${id}"]`,
    );
    const text = (await shown.jsonValue())?.replace(/\s/g, '');
    const tokens = expected.input_tokens === null ? '' : `Input tokens${formatCount(expected.input_tokens)}`;
    for (const part of [
      expected.model ?? '',
      tokens,
      expected.text.slice(0, 20),
      ...expected.tool_calls.map(({ name }) => name),
    ]) {
      expect(text, source_id ?? '').toContain(part.replace(/\s/g, ''));
    }
    await page.keyboard.press('j');
  }
  expect(errors).toEqual([]);
});
