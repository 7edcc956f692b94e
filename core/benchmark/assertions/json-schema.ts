import { z } from 'zod';
import { tryParseJson } from '@/core/json';
import { excerpt } from '@/core/text';
import type { AssertionSubject, Finding } from './assertion-kind';
import { quote } from './text-search';
import { EVIDENCE_LENGTH } from './tool-evidence';

export const jsonSchemaSchema = z.strictObject({
  type: z.literal('json_schema'),
  schema: z.record(z.string(), z.unknown()).describe('The JSON Schema that the response must fit'),
});

/** The whole text as JSON, or else its first fenced block; undefined if neither is JSON. */
function jsonIn(text: string): unknown {
  const whole = tryParseJson(text);
  return whole === undefined ? tryParseJson(text.split('```', 3)[1]?.replace(/^json/i, '') ?? '') : whole;
}

export async function checkJsonSchema(
  { schema }: z.infer<typeof jsonSchemaSchema>,
  subject: AssertionSubject,
): Promise<Finding> {
  const { compileJsonSchema } = await import('./compile-json-schema');
  const value = jsonIn(subject.text);
  const problem = value === undefined ? `not JSON: ${quote(subject.text)}` : compileJsonSchema(schema)(value);
  return {
    passed: problem === null,
    summary: excerpt(JSON.stringify(schema), 60),
    expected: `JSON that fits ${excerpt(JSON.stringify(schema), EVIDENCE_LENGTH)}`,
    actual: problem === null ? quote(subject.text) : excerpt(problem, 2 * EVIDENCE_LENGTH),
  };
}
