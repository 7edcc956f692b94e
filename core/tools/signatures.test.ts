import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { transform } from 'sucrase';
import { expect, test } from 'vitest';
import { corpusPath, describeCorpus } from '@/testing/corpus';
import { describeTools, resolveTool, runCodeTool } from './code-listing';
import { briefSignature, fullSignature, toolPath } from './signatures';
import type { ToolSpec } from './tool-source';

const tool = (input_schema: object, rest: object = {}) =>
  ({ name: 'find', description: '', connector: 'shop', input_schema, ...rest }) as ToolSpec;

test('a schema becomes a type, with its references followed once', () => {
  const node = { type: 'object', properties: { next: { $ref: '#/$defs/node' } } };
  const properties = {
    'sort-by': { enum: ['age', 1], description: 'Ends a */ comment', default: 'age' },
    ids: { type: 'array', items: { type: ['integer', 'null'] } },
    tree: { anyOf: [{ $ref: '#/$defs/node' }, { type: 'string' }] },
  };
  const find = tool(
    { type: 'object', properties, required: ['ids'], $defs: { node } },
    { description: 'Finds\nthings' },
  );
  const rest = '"sort-by"?: "age" | 1, ids: Array<number | null>, tree?: {next?: unknown} | string}): string';
  expect(briefSignature(find)).toBe(`find({${rest}`);
  expect(fullSignature(find)).toBe(
    `/** Finds things */\ntools.shop.find({/** Ends a * / comment (default: "age") */ ${rest}`,
  );
});

test('any JSON will do as a schema', () => {
  const keys = fc.constantFrom('type', 'properties', 'items', 'anyOf', 'allOf', '$ref', 'enum', 'additionalProperties');
  const values = [fc.constantFrom('object', 'array', '#', '#/items', null, 1, true)];
  fc.assert(
    fc.property(fc.object({ key: keys, values, maxDepth: 4 }), (schema) => {
      expect(fullSignature(tool(schema, { output_schema: schema }))).toMatch(/^tools\.shop\.find\(.*\): .+$/);
    }),
    { seed: 1, numRuns: 300 },
  );
});

describeCorpus('with 240 real tools', () => {
  test('the list stays short, and each tool is found by its name with a signature that is valid TypeScript', () => {
    const tools: ToolSpec[] = readdirSync(corpusPath('mcp'))
      .filter((file) => file.endsWith('.json'))
      .flatMap((file) =>
        JSON.parse(readFileSync(corpusPath('mcp', file), 'utf8')).tools.map(
          ({ name, description = '', inputSchema, outputSchema }) =>
            tool(inputSchema, { name, description, output_schema: outputSchema, connector: file.slice(0, -5) }),
        ),
      );
    expect(JSON.stringify(runCodeTool(tools).input_schema).length).toBeLessThan(3500);
    expect(runCodeTool(tools).description.length).toBeLessThan(1024);
    for (const each of tools) {
      const signature = fullSignature(each);
      expect(describeTools(tools, each.name)).toContain(signature);
      expect(describeTools(tools, toolPath(each))).toContain(signature);
      expect(resolveTool(tools, each.connector ?? '', each.name.replaceAll('-', '_'))).toBe(each);
      const type = signature.slice(signature.lastIndexOf(`${toolPath(each)}(`) + toolPath(each).length);
      transform(`declare function f${type.replace(/^\((?!\))/, '(args: ')};`, { transforms: ['typescript'] });
    }
  });
});
