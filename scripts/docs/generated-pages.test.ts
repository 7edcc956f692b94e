import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { generatedPages } from './generated-pages';

test('the references say what the code says', async () => {
  for (const [path, text] of await generatedPages()) {
    expect(readFileSync(path, 'utf8').replaceAll('\r\n', '\n'), `${path} is stale: npm run docs:generate`).toBe(text);
  }
});
