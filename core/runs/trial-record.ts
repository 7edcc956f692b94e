import { sum } from '@/core/arithmetic';
import type { AssertionSubject, Said } from '@/core/benchmarks/assertions/assertion-kind';
import { visibleText } from '@/core/dialects/parts';
import type { AssertionResult, Exchange, ToolCall } from '@/core/records/capture';
import type { CaptureRecord } from '@/core/records/record';
import { type Redact, redactJson } from '@/core/secrets/redact-values';
import type { RunListing } from './run';

export type RunLabels = Pick<RunListing, 'id' | 'name' | 'team' | 'project' | 'skills'>;

function labelsOf({ team, project }: RunLabels): CaptureRecord {
  // With a revision the id alone names the capture, so a trial that is run or scored again replaces the earlier one.
  return { origin: 'benchmark', team, project: project ?? undefined, revision: Date.now() };
}

/** What makes a capture one trial of a run. */
export function trialLabels(run: RunLabels, prompt: string, trial: number): CaptureRecord {
  return {
    id: `${run.id}/${prompt}/${trial}`,
    ...labelsOf(run),
    run: run.name,
    prompt,
    trial,
    skills: run.skills.map(({ name, version }) => ({ name, version: version ?? undefined })),
  };
}

/** The session of the proposer's calls about a run. */
export function proposerSession(runId: string): string {
  return `${runId}/proposer`;
}

/** The session of what a run paid for outside its trials: the judge, and trials that were broken off. */
export function overheadSession(runId: string): string {
  return `${runId}/overhead`;
}

/** Such calls name no `run`, so they count in costs and in no score. */
export function overheadLabels(run: RunLabels, id: string): CaptureRecord {
  return { id: `${run.id}/${id}`, ...labelsOf(run), session: overheadSession(run.id) };
}

/** An assertion that could not be scored must neither pass nor fail a trial, so the trial counts as errored. */
export function unscoredReason(assertions: readonly AssertionResult[]): string | undefined {
  const unscored = assertions.find(({ passed }) => passed === null);
  return unscored && `${unscored.label} could not be scored: ${unscored.actual}`;
}

type TrialFacts = Pick<AssertionSubject, 'turns' | 'tool_calls' | 'duration_ms' | 'cost_usd' | 'file_changes'> & {
  /** The agent's last reply, where that need not be the model's. */
  text?: string;
  earlier_replies?: CaptureRecord['earlier_replies'];
  exchanges: Exchange[];
};

/** The place after a call and those that its code made. */
function afterCall(calls: readonly ToolCall[], place: number): number {
  let next = place + 1;
  while (calls[next]?.from_code) next++;
  return next;
}

/** The built-in agent says what its model says, and a reply without a tool call ends a turn. A program's replies are its own. */
function saidIn({ exchanges, tool_calls, text: programReply, earlier_replies = [] }: TrialFacts): Said[] {
  const isProgram = programReply !== undefined;
  const said: Said[] = [];
  const places = new Map(isProgram ? tool_calls.map(({ id }, index) => [id, index]) : []);
  places.delete(null);
  let made = 0;
  for (const { reply } of exchanges.slice(0, -1)) {
    const text = visibleText(reply.parts);
    const calls = reply.parts.filter((part) => part.type === 'tool_call');
    made = places.get(calls[0]?.id ?? null) ?? made;
    if (calls.length === 0 ? !isProgram : text !== '')
      said.push({ text, after_calls: made, ends_turn: calls.length === 0 });
    for (let count = 0; count < calls.length; count++) made = afterCall(tool_calls, made);
  }
  const replies = earlier_replies.map((reply) => ({ ...reply, ends_turn: true }));
  // A turn's reply comes before what is said ahead of the next turn's first call.
  return [...replies, ...said].sort((a, b) => a.after_calls - b.after_calls);
}

/** A trial as assertions see it, be it fresh or stored. */
export function subjectOf(trial: TrialFacts): AssertionSubject {
  const { exchanges, text, earlier_replies: _, ...facts } = trial;
  const tokens = exchanges.flatMap(({ usage }) => (usage ? usage.input_tokens + usage.output_tokens : []));
  return {
    ...facts,
    text: text ?? visibleText(exchanges.at(-1)?.reply.parts ?? []),
    said: saidIn(trial),
    total_tokens: tokens.length > 0 ? sum(tokens) : null,
    steps: exchanges.length,
  };
}

/** An assertion may quote a variable's value, precisely to check that it does not leak. */
export function redactedResult({ type, ...result }: AssertionResult, redact: Redact): AssertionResult {
  for (const [key, value] of Object.entries(result)) result[key] = redactJson(value, redact);
  return { type, ...result };
}
