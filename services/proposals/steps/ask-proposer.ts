import type { Benchmark } from '@/core/benchmarks/benchmark';
import { withRecordedErrors } from '@/core/benchmarks/from-captures/mocks';
import { digest } from '@/core/digest';
import type { ModelCall, Turn } from '@/core/models/model-call';
import { whyUnfinished } from '@/core/models/unfinished-reply';
import { checkEdits } from '@/core/proposals/check-candidate';
import { chooseEvidence, isFailing, MOST_TRACES } from '@/core/proposals/choose-evidence';
import type { Trace } from '@/core/proposals/condense-trace';
import type { LastPassing } from '@/core/proposals/describe-skill';
import { editOf, PROPOSE_EDITS, type Refusal, readSuggestion, type Suggestion } from '@/core/proposals/edits';
import type { EvidenceCapture } from '@/core/proposals/proposal';
import {
  ANSWER_NOW,
  forcedRequest,
  type ProposerInput,
  proposerRequest,
  type RejectedEdit,
} from '@/core/proposals/proposer-request';
import { createReader, type Reader } from '@/core/proposals/proposer-tools';
import { heldOutPrompts, idsOf } from '@/core/proposals/splits';
import { type TrialActivity, trialsAbout, withoutRecoveries } from '@/core/proposals/trial-activity';
import type { Capture } from '@/core/records/capture';
import { RunStop } from '@/core/runs/run-stop';
import { proposerSession } from '@/core/runs/trial-record';
import { maskSecrets } from '@/core/secrets/mask';
import { comparable } from '@/core/skills/comparable';
import type { SkillVersion } from '@/core/skills/skill';
import { excerpt, storableJson, storableText } from '@/core/text';
import { capText } from '@/core/tools/cap-text';
import type { Mock } from '@/core/tools/mock';
import { asTested, checkSurroundings } from '@/services/proposals/check-edit';
import { loadCaptures } from '@/services/runs/load-trial-records';
import { meteredCall } from '@/services/runs/metered-call';
import { openModel } from '@/services/runs/open-model';
import { recordSkillVersion } from '@/services/skills/record-version';
import { lastPassingVersion } from './last-passing';
import { lostBefore, rejectedBefore, rejectedEdits } from './rejected-edits';
import type { StepContext } from './step-context';

/** A capture of real use, with the results that its tools really gave. */
export interface RecordedTrace extends EvidenceCapture {
  capture: Capture;
  /** What the capture itself does not show, such as the person's correction. */
  note?: string;
}

interface EditRequest extends Pick<ProposerInput, 'objective' | 'lessons'> {
  skill: SkillVersion;
  /** Shown ahead of those that earlier proposals have tried. */
  rejected?: RejectedEdit[];
  /** Names this request, so that work which is taken up again finds the answers that it has paid for. */
  step: string;
  /** Of the version to improve. Whatever is not of a training prompt is left out here. */
  activity: readonly TrialActivity[];
  /** Shown ahead of the trials. Again, only those of training prompts. */
  recorded?: readonly RecordedTrace[];
  /** By default, the benchmark's. */
  model?: string;
}

/** For one edit, the one that answers included. */
const MOST_PROPOSER_CALLS = 8;
/** Of what is left of the budget. The rest is for testing the edit. */
const READING_SHARE = 1 / 3;

export function proposerOf(benchmark: Benchmark): string {
  return benchmark.proposer_model ?? benchmark.model;
}

type Evidence = Trace & { listed: EvidenceCapture };

/** The traces that the proposer may read, the most informative first. None is of a held-out prompt. */
async function gatherEvidence(context: StepContext, request: EditRequest): Promise<Evidence[]> {
  const train = idsOf(context.splits.train);
  const recorded = (request.recorded ?? [])
    .filter(({ prompt_id }) => train.has(prompt_id))
    .map(({ capture, note, ...listed }) => ({ capture, recorded: { failure: listed.failure, note }, listed }));
  const allowed = request.activity.filter(({ trial }) => train.has(trial.prompt_id));
  const trials = trialsAbout(request.skill.name, withoutRecoveries(allowed));
  const first = chooseEvidence(trials, request.objective);
  const rest = trials.filter((trial) => !first.some(({ prompt_id }) => prompt_id === trial.prompt_id));
  const chosen = [...first, ...chooseEvidence(rest, request.objective)];
  const captures = await loadCaptures(chosen);
  const { prompts, mocks } = context.benchmark;
  const mocksFor = (id: string): Mock[] => [...(prompts.find((prompt) => prompt.id === id)?.mocks ?? []), ...mocks];
  const tried = chosen.map((trial, index) => ({
    capture: withRecordedErrors(captures[index] as Capture, mocksFor(trial.prompt_id)),
    listed: {
      capture_id: trial.capture_id,
      prompt_id: trial.prompt_id,
      prompt_text: excerpt(trial.prompt_text, 300),
      failure: isFailing(trial) ? trial.failure : null,
    },
    // The second choice is only there to be opened.
    on_request: index >= Math.min(first.length, Math.max(MOST_TRACES - recorded.length, MOST_TRACES / 2)),
  }));
  return [...recorded, ...tried];
}

/** Lets the proposer read until it answers, and makes it answer once its calls, its reading or its budget are used. */
async function converse(
  context: StepContext,
  { step, model = proposerOf(context.benchmark) }: EditRequest,
  opening: ModelCall,
  reader: Reader,
): Promise<Suggestion | Refusal> {
  const { actor, run, benchmark, budget: meter, signal } = context;
  const place = { team: run.team, project: run.project, session: proposerSession(run.id) };
  const ask = meteredCall(actor, openModel(model, benchmark), { purpose: 'edit', ...place, meter, signal });
  const keptBack = meter.left() * (1 - READING_SHARE);
  const read: string[] = [];
  let [call, isLastChance] = [opening, false];
  // Providers bind a reply's reasoning to its request, so a stored reply that must be sent back is taken only for that.
  let name = opening.force_tool ? step : `${step}.${digest(JSON.stringify(opening))}`;
  for (let made = 1; ; made++) {
    const before = meter.left();
    const { reply, turn, failure } = await ask(call, name);
    if (failure) throw new RunStop('error', `The proposer gave no answer: ${failure.message}`);
    const unfinished = whyUnfinished(reply);
    if (unfinished) return { refusal: `The proposer's reply ${unfinished}.` };
    const asked = reply.parts.filter((part) => part.type === 'tool_call');
    if (call.force_tool || asked.some((part) => part.name === PROPOSE_EDITS)) return readSuggestion(reply.parts);
    name = `${step}.${digest(JSON.stringify([name, asked]))}`;

    // Forcing a tool changes the list of tools for some models, which voids their reasoning. So that begins anew.
    if (isLastChance) {
      call = forcedRequest(opening, read);
      continue;
    }
    const answers = asked.map((part) => ({
      id: part.id,
      name: part.name,
      ...reader.answer(part.name, part.arguments),
    }));
    read.push(...answers.map(({ text }) => text));
    const last = answers.at(-1);
    // The answer will cost at least as much as this call did.
    const isAtBudget = meter.left() - (before - meter.left()) < keptBack;
    isLastChance = !last || made + 2 >= MOST_PROPOSER_CALLS || reader.isUsedUp() || isAtBudget;
    // Some servers refuse a user's message straight after a tool's.
    if (last && isLastChance) last.text += `\n\n${ANSWER_NOW}`;
    const next: Turn = last ? { role: 'tool', answers } : { role: 'user', text: ANSWER_NOW };
    call = { ...call, turns: [...call.turns, turn, next] };
  }
}

async function lastPassing(
  context: StepContext,
  skill: SkillVersion,
  evidence: Evidence[],
): Promise<LastPassing | undefined> {
  const failing = evidence.flatMap(({ listed }) => (listed.failure === null ? [] : listed.prompt_id));
  const version = await lastPassingVersion(context, skill, failing);
  return version && asTested(context, comparable(version, skill)[0]);
}

const LONGEST_TEXT = 20_000;
const MOST_KEPT_EDITS = 20;

/** Its texts are masked, cut and fit to store. */
type Draft = Suggestion & { evidence: EvidenceCapture[] } & (
    | { candidate: SkillVersion; refusal: null }
    | { candidate: null; refusal: string }
  );

/** Has the proposer write an edit, checks it, and stores the version that it makes of the skill unless it is refused. */
export async function draftCandidate(context: StepContext, request: EditRequest): Promise<Draft> {
  await context.onStage('writing');
  const { actor, benchmark, splits } = context;
  const base = request.skill;
  const [skill, traces] = [await asTested(context, base), await gatherEvidence(context, request)];
  const passing = await lastPassing(context, base, traces);
  const rejected = [...(request.rejected ?? []), ...(await rejectedEdits(base))];
  const held_out = heldOutPrompts(splits);
  const { call, shown, sources } = proposerRequest({ ...request, skill, passing, rejected, traces, held_out });
  const reader = createReader(sources);
  const reply = await converse(context, request, call, reader);

  const { rationale, edits } = 'refusal' in reply ? { rationale: '', edits: [] } : reply;
  const kept = (text: string): string => capText(maskSecrets(text), LONGEST_TEXT);
  const written = storableJson({
    evidence: traces.filter((_, index) => index < shown || reader.opened.has(index)).map(({ listed }) => listed),
    rationale: kept(rationale),
    edits: edits
      .slice(0, MOST_KEPT_EDITS)
      .map(({ file, find, replace }) => editOf(file && kept(file), kept(find), kept(replace))),
  });
  const refused = (reason: string): Draft => ({ ...written, candidate: null, refusal: storableText(kept(reason)) });
  const checked =
    'refusal' in reply ? reply : checkEdits(base, edits, benchmark.prompts, passing ? [skill, passing] : [skill]);
  if ('refusal' in checked) return refused(checked.refusal);
  const objection =
    (await checkSurroundings(actor, context, base, checked)) ?? (await rejectedBefore(actor, base, checked));
  if (objection !== null) return refused(objection);
  const candidate = await recordSkillVersion(actor, checked, { team: base.team, candidate: true });
  const loss = await lostBefore(context.run.id, candidate.id);
  return loss === null ? { ...written, candidate, refusal: null } : refused(loss);
}
