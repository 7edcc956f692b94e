import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { openApiDocument } from './document';
import { OPERATIONS } from './operations';

test('no two calls share an id, or a method and a path', () => {
  expect(new Set(OPERATIONS.map(({ id }) => id)).size).toBe(OPERATIONS.length);
  expect(new Set(OPERATIONS.map(({ method, path }) => `${method} ${path}`)).size).toBe(OPERATIONS.length);
});

test('no route file serves a call that is not in the table', () => {
  expect(globSync('{api,v1}/**/route.ts', { cwd: packagePath('app') }).sort()).toEqual([
    'api/[[...unknown]]/route.ts',
    'v1/[[...unknown]]/route.ts',
  ]);
});

test('parameters come from the schemas that check them', () => {
  expect(openApiDocument(OPERATIONS).paths).toMatchObject({
    '/api/v1/captures': { get: { parameters: expect.arrayContaining([expect.objectContaining({ name: 'cursor' })]) } },
    '/api/v1/captures/{id}': { get: { parameters: [{ name: 'id', in: 'path', required: true }] } },
  });
});

test('every call says what it answers, and every reference leads to a schema', () => {
  expect(OPERATIONS.filter(({ answer, returns }) => !answer && !returns).map(({ id }) => id)).toEqual([]);
  const document = openApiDocument(OPERATIONS);
  const references = [...JSON.stringify(document).matchAll(/"\$ref":"#\/(.*?)"/g)].map(([, path = '']) => path);
  expect(references).toContain('components/schemas/Run');
  for (const path of new Set(references)) expect(document).toHaveProperty(path.split('/'));
});
