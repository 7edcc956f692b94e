import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { workspaceRoot } from '@/adapters/env';
import { shownPath } from '@/adapters/files/shown-path';
import { interruptSignal } from '@/cli/interrupt';
import { addExamples, dollars, wholeNumber } from '@/cli/options';
import { EXIT, note, oneLine, paragraphs, progressLine, report, safeText, setExitCode } from '@/cli/output';
import { noteIfWaiting } from '@/cli/running/note-waiting';
import { table } from '@/cli/table';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { AGENT_NAMES } from '@/core/agents/agent-choice';
import type { Draft, DraftRequest } from '@/core/drafts/draft';
import {
  DEFAULT_BUDGET_USD,
  describeSpend,
  describeTests,
  KIND_LABELS,
  OUTCOME_LABELS,
  STAGE_LABELS,
} from '@/core/drafts/wording';
import { SkillgaugeError } from '@/core/errors';
import { formatUsd } from '@/core/format/money';
import { describeCost } from '@/core/runs/estimate';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { excerpt } from '@/core/text';
import { startDatabase } from '@/services/database';
import { getDraft } from '@/services/drafts/get-draft';
import { estimateDraft, queueDraft, runDraft } from '@/services/drafts/start-draft';
import { addSkills } from '@/services/skills/add-skills';
import { keepBeating } from '@/services/tasks/heartbeat';

interface Options extends Pick<DraftRequest, 'team' | 'model' | 'agent' | 'trials'> {
  drafterModel?: string;
  budget?: number;
  estimate?: boolean;
  queue?: boolean;
}

/** A skill that is given by its folder or its file joins the library first. */
async function skillNamed(given: string, team?: string): Promise<{ skill: string; team?: string; file?: string }> {
  const file = [join(given, SKILL_FILE), given].find((path) => existsSync(path) && statSync(path).isFile());
  if (file === undefined) {
    if (!/[\\/]|^\.\.?$/.test(given)) return { skill: given, team };
    throw new SkillgaugeError(
      'not_found',
      `There is no ${join(given, SKILL_FILE)}. Give a skill's folder or its name.`,
    );
  }
  const {
    skills: [added],
    rejected,
  } = await addSkills(LOCAL_ACTOR, [resolve(file)], { team });
  if (!added) throw new SkillgaugeError('invalid', rejected[0]?.reason ?? `${file} is not a skill.`);
  return { skill: added.name, team: added.team, file: resolve(file) };
}

function describeDraft(draft: Draft): string {
  if (draft.status !== 'complete') return describeSpend(draft);
  const { tests, simulated, run_id } = draft;
  const file = draft.file && safeText(shownPath(resolve(workspaceRoot(), draft.file)));
  const rows = tests.map(({ id, kind, outcome, text }) => [
    id,
    KIND_LABELS[kind],
    OUTCOME_LABELS[outcome],
    oneLine(excerpt(text, 50)),
  ]);
  return paragraphs([
    [table(['Test', 'Kind', 'Outcome', 'Message'], rows)],
    tests.map(({ id, note }) => note && oneLine(`${id}: ${note}`)),
    [
      `${describeTests(tests)} ${describeSpend(draft)}`,
      simulated && 'The model is simulated, so this says nothing of real models.',
      tests.some(({ outcome }) => outcome === 'fails') && `See why with: skillgauge runs show ${run_id}`,
      file && `Wrote ${file}. Read it, then run it with: skillgauge run ${file}`,
    ],
  ]);
}

async function draftHere(request: DraftRequest, file?: string): Promise<void> {
  const progress = progressLine();
  let stopShowing = (): void => {};
  function onStart(id: string): void {
    stopShowing = keepBeating(async () => {
      const { stage } = await getDraft(LOCAL_ACTOR, id);
      progress.show(() => STAGE_LABELS[stage]);
    });
  }
  const done = await runDraft(LOCAL_ACTOR, request, { file, signal: interruptSignal(), onStart }).finally(() => {
    stopShowing();
    progress.clear();
  });
  report(done, describeDraft);
  if (done.status !== 'complete') {
    const next = done.tests.length > 0 ? ' Run the same command again to continue.' : '';
    note(`Error: The draft stopped, and no file was written. ${done.message ?? ''}${next}`);
    setExitCode(EXIT.couldNotRun);
  } else if (done.file === null) setExitCode(EXIT.checkFailed);
}

async function draft(given: string, options: Options): Promise<void> {
  const { team, model, agent, trials, drafterModel: drafter_model, budget: budget_usd } = options;
  await startDatabase();
  const { file, ...skill } = await skillNamed(given, team);
  const request = { ...skill, model, drafter_model, agent, trials, budget_usd };
  const estimate = await estimateDraft(LOCAL_ACTOR, request, file);
  const cost = `Estimated cost: ${describeCost(estimate.parts)}, under a budget of ${formatUsd(estimate.cap_usd)}.`;
  if (options.estimate) return report(estimate, () => [...estimate.notes, cost].join('\n'));
  note(cost);
  if (!options.queue) return draftHere(request, file);
  const queued = await queueDraft(LOCAL_ACTOR, request, file);
  await noteIfWaiting('The draft', [queued.team]);
  report(queued, () => `Queued for the workers: ${queued.id}`);
}

export function define(command: Command): void {
  command
    .argument('<skill>', "a skill's folder, or its name in the library")
    .option('--model <model>', "the model that the tests run on (default: the settings', else one whose key is set)")
    .option('--drafter-model <model>', 'the model that writes them (default: the same)')
    .addOption(new Option('--agent <agent>', 'the agent that the tests run on (default: builtin)').choices(AGENT_NAMES))
    .option('--trials <n>', 'how often each test is tried (default: 1)', wholeNumber(1, 10))
    .option('--budget <usd>', `stop at this cost (default: ${DEFAULT_BUDGET_USD})`, dollars)
    .option('--team <name>', "the skill's team")
    .addOption(new Option('--estimate', 'say what it would cost, and call no model').conflicts('queue'))
    .option('--queue', 'hand the draft to the workers')
    .action(draft);
  addExamples(command, ['draft skills/release-notes --estimate', 'draft release-notes --budget 1']);
}
