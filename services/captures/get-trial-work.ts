import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { commandOf } from '@/core/captures/command';
import type { TrialWork } from '@/core/captures/views';
import { SkillgaugeError } from '@/core/errors';
import { parseInput } from '@/core/parse-input';
import { keptContent } from '@/core/records/file-changes';
import { codeOf } from '@/core/records/inner-calls';
import { capText } from '@/core/tools/cap-text';
import { getCapture } from './get-capture';

export const trialFileSchema = z.object({
  path: z.string({ error: 'give the path of a file that the trial wrote' }).describe('As `file_changes` lists it'),
});

const INNER_RESULT = 2000;

/** A trial's commands, code and changed files, without its model calls, which are far larger. */
export async function getTrialWork(actor: Actor, id: string): Promise<TrialWork> {
  const { tool_calls, file_changes } = await getCapture(actor, id);
  const code_calls = tool_calls
    .filter((call) => call.from_code || codeOf(call) !== null)
    .map((call) => (call.from_code && call.result ? { ...call, result: capText(call.result, INNER_RESULT) } : call));
  return { commands: tool_calls.filter((call) => commandOf(call) !== null), code_calls, file_changes };
}

/** A file as a trial left it. */
export async function getTrialFile(
  actor: Actor,
  id: string,
  query: object,
): Promise<{ path: string; content: Buffer }> {
  const { path } = parseInput(trialFileSchema, query);
  const { record } = await getCapture(actor, id);
  const file = record?.file_changes?.files.find((change) => change.path === path);
  const content = file && keptContent(file);
  if (!content) throw new SkillgaugeError('not_found', `This capture keeps no content of a file "${path}".`);
  return { path, content };
}
