import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { openApiDocument } from './document';
import { OPERATIONS } from './operations';

test('the document lists exactly the public routes', () => {
  const routes = readdirSync(packagePath('app'), { recursive: true, encoding: 'utf8' })
    .filter((file) => /^(api\/v1|api\/health|v1)\/.*route\.ts$/.test(file) && !file.includes('...'))
    .flatMap((file) => {
      const path = `/${file.replace('/route.ts', '').replace(/\[(\w+)\]/g, '{$1}')}`;
      const methods = readFileSync(packagePath('app', file), 'utf8').matchAll(/^export .*?\b(GET|POST|DELETE)\b/gm);
      return [...methods].map(([, method]) => `${method?.toLowerCase()} ${path}`);
    });
  expect(OPERATIONS.map(({ method, path }) => `${method} ${path}`).sort()).toEqual(routes.sort());
});

test('parameters come from the schemas that check them', () => {
  expect(openApiDocument().paths).toMatchObject({
    '/api/v1/captures': { get: { parameters: expect.arrayContaining([expect.objectContaining({ name: 'cursor' })]) } },
    '/api/v1/captures/{id}': { get: { parameters: [{ name: 'id', in: 'path', required: true }] } },
  });
});

test('every call says what it answers, and every reference leads to a schema', () => {
  expect(OPERATIONS.filter(({ answer, returns }) => !answer && !returns).map(({ id }) => id)).toEqual([]);
  const document = openApiDocument();
  const references = [...JSON.stringify(document).matchAll(/"\$ref":"#\/(.*?)"/g)].map(([, path = '']) => path);
  expect(references).toContain('components/schemas/Run');
  for (const path of new Set(references)) expect(document).toHaveProperty(path.split('/'));
});
