import { z } from 'zod';
import { type FoundJson, findJson } from '@/core/find-json';
import { isObject, type JsonObject, tryParseJson } from '@/core/json';
import { excerpt } from '@/core/text';
import type { AssertionOutcome, AssertionSubject } from './assertion-kind';
import { quote } from './text-search';
import { EVIDENCE_LENGTH } from './tool-evidence';

export const jsonSchemaSchema = z.strictObject({
  type: z.literal('json_schema'),
  schema: z.record(z.string(), z.unknown()).describe('The JSON Schema that the response must fit'),
});

/** Code and prose are full of these, as in `- [ ] to do` or `see [1]`. */
const TRIVIAL = /^(?:\{\s*\}|\[\s*(?:\d+\s*)?\])$/;

/** What may be the reply's JSON: all of it, else what it has in fences, else what it has in its prose. */
function candidatesIn(text: string, schema: JsonObject): unknown[] {
  const whole = tryParseJson(text);
  if (whole !== undefined) return [whole];
  // Keywords for objects say nothing of a list, so any list would fit such a schema.
  const wantsObject = schema.type === undefined && ('properties' in schema || 'required' in schema);
  const all = findJson(text);
  // A fence with a value of another type, such as a command's output, must not hide the answer.
  const ofType = all.filter(
    ({ value }) => (isObject(value) ? 'object' : 'array') === (wantsObject ? 'object' : schema.type),
  );
  const found = wantsObject || ofType.length > 0 ? ofType : all;
  const before = ({ start }: FoundJson): string => text.slice(Math.max(0, start - 40), start);
  const fenced = found.filter(
    (json) => /```\w*\s*$/.test(before(json)) && /^\s*```/.test(text.slice(json.end, json.end + 40)),
  );
  const telling = found.filter(({ start, end }) => !TRIVIAL.test(text.slice(start, end)));
  const setApart = found.filter((json) => /[:\n]\s*$/.test(before(json)));
  const scalar = found === ofType ? undefined : tryParseJson(text.split('```', 3)[1]?.replace(/^json/i, '') ?? '');
  if (fenced.length === 0 && scalar !== undefined) return [scalar];
  return ([fenced, telling].find((group) => group.length > 0) ?? setApart).map(({ value }) => value);
}

/** Null if any of the candidates fits; else what is wrong with the last, since drafts and examples come first. */
function problemOf(text: string, schema: JsonObject, validate: (value: unknown) => string | null): string | null {
  const problems = candidatesIn(text, schema).map((value) => validate(value));
  return problems.includes(null) ? null : (problems.at(-1) ?? `not JSON: ${quote(text)}`);
}

export async function checkJsonSchema(
  { schema }: z.infer<typeof jsonSchemaSchema>,
  subject: AssertionSubject,
): Promise<AssertionOutcome> {
  const { compileJsonSchema } = await import('./compile-json-schema');
  const problem = problemOf(subject.text, schema, compileJsonSchema(schema));
  return {
    passed: problem === null,
    summary: excerpt(JSON.stringify(schema), 60),
    expected: `JSON that fits ${excerpt(JSON.stringify(schema), EVIDENCE_LENGTH)}`,
    actual: problem === null ? quote(subject.text) : excerpt(problem, 2 * EVIDENCE_LENGTH),
  };
}
