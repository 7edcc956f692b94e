import { expect, test } from 'vitest';
import { z } from 'zod';
import { parseInput } from '@/core/parse-input';
import { readYaml } from '@/core/yaml/read-yaml';
import { attempt } from './outcomes';

test('a mistake in a request is told from one in a file', async () => {
  const schema = z.object({ limit: z.number() });
  const failureOf = (work: () => unknown) => attempt(Promise.resolve().then(work));
  expect(await failureOf(() => parseInput(schema, { limit: 'x' }))).toMatchObject({ problems: [expect.anything()] });
  expect(await failureOf(() => readYaml('limit: x', 'a.yaml', schema))).toEqual({ error: expect.any(String) });
});
