import { z } from 'zod';
import { filesSchema, pathInFolder } from '@/core/benchmarks/input-files';
import { formatBytes } from '@/core/format/number';
import { LIMITS } from '@/core/limits';
import { excerpt } from '@/core/text';
import type { AssertionOutcome, FolderView } from './assertion-kind';
import { describeSearch, EVIDENCE_LENGTH, findText, quote, searchShape } from './text-search';

const negate = z.boolean().optional().describe('Passes on the opposite');

export const fileExistsSchema = z.strictObject({ type: z.literal('file_exists'), path: pathInFolder, negate });

export const fileContainsSchema = z.strictObject({
  type: z.literal('file_contains'),
  path: pathInFolder,
  ...searchShape,
  negate,
});

export const commandSchema = z.strictObject({
  type: z.literal('command'),
  run: z.string().trim().min(1).describe("A shell command, run in the trial's folder. It passes on exit code 0"),
  files: filesSchema.optional().describe('Copied into the folder once the agent has ended'),
});

export type CommandAssertion = z.infer<typeof commandSchema>;
type FolderAssertion = z.infer<typeof fileExistsSchema> | z.infer<typeof fileContainsSchema> | CommandAssertion;

/** How much of a failing command's output its result quotes. A test runner says most at the end. */
const OUTPUT_LENGTH = 2000;

export function needsFiles<Given extends { type: string }>(assertion: Given): assertion is Given & FolderAssertion {
  return ['file_exists', 'file_contains', 'command'].includes(assertion.type);
}

function expectationOf(assertion: FolderAssertion): Pick<AssertionOutcome, 'summary' | 'expected'> {
  if (assertion.type === 'command')
    return { summary: excerpt(assertion.run, EVIDENCE_LENGTH), expected: 'exit code 0' };
  const { path, negate } = assertion;
  if (assertion.type === 'file_exists') {
    return { summary: `${negate ? 'not ' : ''}${path}`, expected: `${path} ${negate ? 'does not exist' : 'exists'}` };
  }
  const relation = negate ? 'without' : 'with';
  return {
    summary: `${path} ${relation} ${excerpt(assertion.value, EVIDENCE_LENGTH)}`,
    expected: `${path} ${relation} ${describeSearch(assertion)}`,
  };
}

async function inspect(
  assertion: FolderAssertion,
  folder: FolderView,
): Promise<Pick<AssertionOutcome, 'passed' | 'actual'>> {
  if (assertion.type === 'command') {
    const { code, output, limit } = await folder.verify(assertion);
    const end = output
      .trim()
      .slice(-(code === 0 ? EVIDENCE_LENGTH : OUTPUT_LENGTH))
      .toWellFormed();
    const ending = limit === null ? `exit code ${code}` : `stopped: ${limit}`;
    return { passed: code === 0 && limit === null, actual: end ? `${ending}\n${end}` : ending };
  }
  const wanted = !assertion.negate;
  const found = await folder.read(assertion.path, assertion.type === 'file_exists' ? 0 : LIMITS.inputFileBytes);
  const what = found && (found.kind === 'folder' ? 'a folder' : `a file of ${formatBytes(found.size)}`);
  if (assertion.type === 'file_exists') return { passed: (found !== null) === wanted, actual: what ?? 'no such file' };
  // A file that is not there fails either way, so that doing nothing cannot pass.
  if (!found?.content) return { passed: false, actual: what ? `${what}, which cannot be searched` : 'no such file' };
  const text = new TextDecoder().decode(found.content);
  const place = findText(text, assertion);
  return { passed: (place !== null) === wanted, actual: place ?? quote(text) };
}

/** With no `folder`, as for a stored trial, it stays unscored. */
export async function checkFolder(
  assertion: FolderAssertion,
  folder: FolderView | undefined,
): Promise<AssertionOutcome> {
  const expectation = expectationOf(assertion);
  if (!folder) return { ...expectation, passed: null, actual: "the trial's folder is gone" };
  // Only the agent can have ended the sandbox, filled its disk or locked a file.
  const outcome = await inspect(assertion, folder).catch((error: Error) => ({ passed: false, actual: error.message }));
  return { ...expectation, ...outcome };
}
