import type { Command } from 'commander';
import { addCaptureFilters, addExamples, wholeNumber } from '@/cli/options';
import { note, report } from '@/cli/output';
import { briefCapture, describeCapture, describeCaptures, describeTest } from '@/cli/reporters/captures';
import { LOCAL_ACTOR } from '@/core/access/actor';
import type { CaptureQuery } from '@/core/captures/filters';
import { SkillgaugeError } from '@/core/errors';
import { LIMITS } from '@/core/limits';
import { BRIEF_LENGTH } from '@/core/tools/brief-call';
import { NEW_BENCHMARK } from '@/core/workspace/new-benchmark';
import { addPrompt, offerPrompt, previewPrompt } from '@/services/benchmarks/from-captures/add-to-benchmark';
import { getCapture } from '@/services/captures/get-capture';
import { listCaptures } from '@/services/captures/list-captures';
import { startDatabase } from '@/services/database';

interface TestOptions {
  to?: string;
  replyContains?: string;
  resultLacks?: string;
  mocks: boolean;
  dryRun?: boolean;
}

async function list(query: CaptureQuery): Promise<void> {
  const { items, next_cursor } = await listCaptures(LOCAL_ACTOR, query);
  report(items, describeCaptures);
  if (next_cursor) note(`For more captures, add --cursor ${next_cursor}.`);
}

async function show(id: string, { full }: { full?: boolean }): Promise<void> {
  report(briefCapture(await getCapture(LOCAL_ACTOR, id), full ? Infinity : BRIEF_LENGTH), describeCapture);
}

async function addTest(id: string, { to, replyContains, resultLacks, mocks, dryRun }: TestOptions): Promise<void> {
  const { obstacle, likeliest } = await offerPrompt(LOCAL_ACTOR, id);
  if (obstacle !== null) throw new SkillgaugeError('invalid', obstacle);
  const path = to ?? likeliest ?? NEW_BENCHMARK;
  const choices = { path, reply_contains: replyContains, result_lacks: resultLacks, mocks };
  const preview = await previewPrompt(LOCAL_ACTOR, id, choices);
  if (!dryRun) await addPrompt(LOCAL_ACTOR, id, choices, preview.added);
  report({ ...preview, written: !dryRun }, describeTest);
}

export function define(command: Command): void {
  command.hook('preAction', () => startDatabase());
  addCaptureFilters(command.command('list', { isDefault: true }).description('List captures, newest first'))
    .option('--limit <n>', 'how many', wholeNumber(1, LIMITS.pageSize), 20)
    .option('--cursor <cursor>', 'continue from an earlier page')
    .action(list);
  command
    .command('show')
    .description('Print a model call or a trial, with its tool calls and assertions')
    .argument('<id>', "a capture's id")
    .option('--full', `keep the middle of texts that are over ${BRIEF_LENGTH} characters`)
    .action(show);
  command
    .command('add-test')
    .description("Add a capture's turn to a benchmark, as a test that catches its failure")
    .argument('<id>', "a capture's id")
    .option('--to <file>', `a benchmark, from the workspace (default: its skill's own, else ${NEW_BENCHMARK})`)
    .option('--reply-contains <text>', 'also assert that the reply has this')
    .option('--result-lacks <text>', 'also assert that no tool result has this')
    .option('--no-mocks', 'call the real tools, in place of replaying the recorded results')
    .option('--dry-run', 'only print what would be added')
    .action(addTest);
  addExamples(command, [
    'captures list --run nightly --failing',
    'captures show ID',
    'captures add-test ID --reply-contains "12 orders" --dry-run',
  ]);
}
