import { z } from 'zod';
import { type FoundJson, findJson } from '@/core/find-json';
import { isObject, type JsonObject, tryParseJson } from '@/core/json';
import { excerpt } from '@/core/text';
import type { AssertionOutcome, AssertionSubject } from './assertion-kind';
import { describeSearch, EVIDENCE_LENGTH, findText, quote, searchShape } from './text-search';

export const responseContainsSchema = z.strictObject({
  type: z.literal(['response_contains', 'response_not_contains']),
  ...searchShape,
});

export function checkResponseContains(
  assertion: z.infer<typeof responseContainsSchema>,
  subject: AssertionSubject,
): AssertionOutcome {
  const wanted = assertion.type === 'response_contains';
  const found = findText(subject.text, assertion);
  return {
    passed: (found !== null) === wanted,
    summary: excerpt(assertion.value, EVIDENCE_LENGTH),
    expected: `a response ${wanted ? 'with' : 'without'} ${describeSearch(assertion)}`,
    actual: found ?? quote(subject.text),
  };
}

export const regexSchema = z.strictObject({
  type: z.literal('regex'),
  value: z.string().min(1).describe('An RE2 pattern, looked for anywhere in the response'),
  case_sensitive: searchShape.case_sensitive,
  negate: z.boolean().optional().describe('Passes when the pattern is not found'),
});

type Regex = z.infer<typeof regexSchema>;

export async function checkRegex(
  { value, case_sensitive, negate }: Regex,
  subject: AssertionSubject,
): Promise<AssertionOutcome> {
  const { compilePattern } = await import('./compile-pattern');
  const matcher = compilePattern(value, case_sensitive ?? false).matcher(subject.text);
  const found = matcher.find();
  return {
    passed: found !== (negate ?? false),
    summary: `${negate ? 'not ' : ''}/${value}/`,
    expected: `a response that ${negate ? 'does not match' : 'matches'} /${value}/`,
    actual: quote(found ? (matcher.group() ?? '') : subject.text),
  };
}

export const jsonSchemaSchema = z.strictObject({
  type: z.literal('json_schema'),
  schema: z.record(z.string(), z.unknown()).describe('The JSON Schema that the response must fit'),
});

/** Code and prose are full of these, as in `- [ ] to do` or `see [1]`. */
const TRIVIAL = /^(?:\{\s*\}|\[\s*(?:\d+\s*)?\])$/;

/** The values that may be the reply's JSON: the whole reply, else those in code fences, else those in its prose. */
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
  const nonTrivial = found.filter(({ start, end }) => !TRIVIAL.test(text.slice(start, end)));
  const setApart = found.filter((json) => /[:\n]\s*$/.test(before(json)));
  const scalar = found === ofType ? undefined : tryParseJson(text.split('```', 3)[1]?.replace(/^json/i, '') ?? '');
  if (fenced.length === 0 && scalar !== undefined) return [scalar];
  return ([fenced, nonTrivial].find((group) => group.length > 0) ?? setApart).map(({ value }) => value);
}

export async function checkJsonSchema(
  { schema }: z.infer<typeof jsonSchemaSchema>,
  subject: AssertionSubject,
): Promise<AssertionOutcome> {
  const { compileJsonSchema } = await import('./compile-json-schema');
  const validate = compileJsonSchema(schema);
  const problems = candidatesIn(subject.text, schema).map((value) => validate(value));
  // One candidate that fits is enough. If none does, the last is reported, since drafts and examples come first.
  const problem = problems.includes(null) ? null : (problems.at(-1) ?? `not JSON: ${quote(subject.text)}`);
  return {
    passed: problem === null,
    summary: excerpt(JSON.stringify(schema), 60),
    expected: `JSON that fits ${excerpt(JSON.stringify(schema), EVIDENCE_LENGTH)}`,
    actual: problem === null ? quote(subject.text) : excerpt(problem, 2 * EVIDENCE_LENGTH),
  };
}
