import { expect, test } from 'vitest';
import { decompress } from '@/core/storage/compress';
import { compressAll } from './compress-all';

test('small and large batches, given together, each come back whole and in order', async () => {
  const batch = (name, count) => Array.from({ length: count }, (_, index) => `${name} ${index} é\0`.repeat(index));
  const batches = [batch('large', 400), batch('small', 3), batch('larger', 500), []];
  const results = await Promise.all(batches.map(compressAll));
  expect(results.map((buffers) => buffers.map(decompress))).toEqual(batches);
});
