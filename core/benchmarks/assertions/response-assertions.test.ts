import { expect, it } from 'vitest';
import { checkJsonSchema } from './response-assertions';

const object = { type: 'object', required: ['a'] };

it.each([
  ['Ids:\n```\n[1, 2]\n```\nResult: {"a": 1}', object, true],
  ['It printed:\n```\n42\n```\nResult: {"a": 1}', object, true],
  ['I sent:\n```json\n{"q": 1}\n```\nResult: ["x"]', { type: 'array' }, true],
  ['Like {"a": 1}:\n```json\n{"b": 1}\n```', object, false],
  ['```json\n[{"a": 1}]\n```', object, false],
  ['See [1].\n```json\n{"a": 1}\n```', { type: 'array' }, false],
])("only a fence of the schema's type hides the JSON in the prose of %j", async (text, schema, passed) => {
  expect(await checkJsonSchema({ type: 'json_schema', schema }, { text })).toMatchObject({ passed });
});
