import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CaptureSummary } from '@/core/captures/views';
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

/** Runs in the page, which spares a round trip for each capture: reads the open one, then moves to the next. */
async function stepThrough(ids: string[]) {
  const texts: string[] = [];
  for (const id of ids) {
    const shown = () => document.querySelector(`[data-capture="${id}"]`);
    const next = () => document.querySelector<HTMLElement>('[aria-label="Next capture"]:enabled');
    while (!shown() || !(next() || id === ids.at(-1))) await new Promise((resolve) => setTimeout(resolve, 10));
    texts.push(shown()?.textContent ?? '');
    next()?.click();
  }
  return texts;
}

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
  const texts = await page.evaluate(
    stepThrough,
    items.map(({ id }) => id),
  );
  for (const [index, { source_id }] of items.entries()) {
    const expected = exchanges.find((exchange) => exchange.id === source_id)?.expect;
    if (!expected) throw new Error(`${source_id} is not in the corpus.`);
    const text = texts[index]?.replace(/\s/g, '');
    const tokens = expected.input_tokens === null ? '' : `Input tokens${formatCount(expected.input_tokens)}`;
    for (const part of [
      expected.model ?? '',
      tokens,
      expected.text.slice(0, 20),
      ...expected.tool_calls.map(({ name }) => name),
    ]) {
      expect(text, source_id ?? '').toContain(part.replace(/\s/g, ''));
    }
  }
  expect(errors).toEqual([]);
});
