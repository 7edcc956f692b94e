// A moment is a recorded conversation up to one step of the agent's: a tool call, or its last reply.
import { sum } from '@/core/arithmetic';
import type { Entry } from '@/core/benchmarks/conversation';
import { assertionLabel } from '@/core/captures/score';
import { worstFailure } from '@/core/clients/diagnose';
import { programsOf } from '@/core/clients/shell-programs';
import { asText } from '@/core/json';
import type { ToolDefinition } from '@/core/records/capture';
import { READ_SKILL } from '@/core/records/tool-names';
import { argumentText } from '@/core/tools/match-arguments';
import type { RecordedCall } from './recorded-calls';
import { onlyReads } from './skill-files';
import { likeness } from './suggest-assertions';
import { callsOfTurn, systemPromptOf, type TurnSource } from './turn';

export interface Correction {
  /** The person's own words. */
  quote: string;
  /** What was wrong, as the review put it. */
  wrong: string;
  /** What the agent did about it. */
  repair: RecordedCall[];
}

export type Mistake =
  /** The step's call failed, and `summary` is the telling line of its output. */
  | { kind: 'error'; summary: string }
  | ({ kind: 'correction'; summary: string } & Correction)
  /** No one call is to blame: an assertion failed, or the agent did not finish. */
  | { kind: 'outcome'; summary: string; skill_missed: boolean };

export interface Moment {
  asked: string;
  history: Entry[];
  /** What a sub-agent was told to do. */
  brief?: string;
  before: RecordedCall[];
  /** Null where the step is the turn's last reply. */
  step: RecordedCall | null;
  after: RecordedCall[];
  reply: string;
  system_prompt: string;
  tools: ToolDefinition[];
  /** Null for a moment that went well. */
  mistake: Mistake | null;
}

/** The share of their words from which two calls are taken to do the same. */
const SAME_STEP = 0.5;
/** With fewer words in common, a call has nothing to do with a correction. */
const FEWEST_SHARED = 2;
const REPAIR_CALLS = 3;
/** For so many calls after one that failed, the agent may still be dealing with that. */
const AFTERMATH = 5;

const isLoad = ({ name, error }: RecordedCall): boolean => name === READ_SKILL && error === null;

/** What a command is for: the last program that it runs, with its first argument. Empty for any other call. */
export function aimOf({ arguments: given }: RecordedCall): string {
  const last = programsOf({ name: 'Bash', arguments: given })?.at(-1);
  return last ? `${last.name} ${last.subcommand}` : '';
}

function isSameStep(a: RecordedCall | null, b: RecordedCall | null): boolean {
  if (!a || !b) return a === b;
  return (aimOf(a) !== '' && aimOf(a) === aimOf(b)) || likeness(a, b) >= SAME_STEP;
}

function momentAt(source: TurnSource, calls: RecordedCall[], at: number, mistake: Mistake | null): Moment {
  const { own, members, asked, history, brief } = source;
  return {
    asked: asked.at(-1) ?? '',
    history: [...history, ...asked.slice(0, -1).map((user) => ({ user }))],
    brief,
    before: calls.slice(0, at),
    step: calls[at] ?? null,
    after: calls.slice(at + 1),
    reply: members.at(-1)?.text ?? '',
    system_prompt: systemPromptOf(members[0] ?? own, calls),
    tools: members[0]?.exchanges[0]?.request.tools ?? [],
    mistake,
  };
}

/** The step at which a failing capture went wrong. Null if that is not among the calls that ran. */
export function failingMoment(source: TurnSource): Moment | null {
  const calls = callsOfTurn(source);
  const { failure, assertions } = source.own;
  const worst = worstFailure(calls.filter(({ chosen, error }) => chosen && error !== null));
  if (worst) return momentAt(source, calls, calls.indexOf(worst.call), { kind: 'error', summary: worst.line });
  if (failure === null || failure.kind === 'tool') return null;
  const failed = assertions.filter(({ passed }) => passed === false);
  const skill_missed = failed.some(({ type }) => type === 'skill_loaded');
  const summary = [failure.message, ...failed.slice(1, 4).map(assertionLabel)].join('; ');
  // An agent that never made a call that it should have went wrong as soon as it had its skills.
  const first = calls.findIndex((call) => !isLoad(call));
  const isAboutCalls = failed.some(({ tool }) => asText(tool) !== null) && first >= 0;
  const at = skill_missed ? 0 : isAboutCalls ? first : calls.length;
  return momentAt(source, calls, at, { kind: 'outcome', summary, skill_missed });
}

const COMMON = new Set(
  'an and are as at be but by do for from has have in is it no not of on or that the this to was we with you'.split(
    ' ',
  ),
);

function wordsOf(text: string): Set<string> {
  const words =
    text
      .slice(0, 4000)
      .toLowerCase()
      .match(/[\p{L}\d]{2,}/gu) ?? [];
  return new Set(words.filter((word) => !COMMON.has(word)));
}

/**
 * The step of a turn that the person's next message corrects: the call that has most in common with the correction and
 * with what the agent did about it. A word counts for less the more calls have it. If none fits, something was left
 * undone or wrongly said, and the step is the last reply.
 */
export function correctedMoment(source: TurnSource, { repair: all, ...said }: Correction): Moment {
  const calls = callsOfTurn(source);
  const repair = all.filter((call) => !onlyReads(call)).slice(0, REPAIR_CALLS);
  const told = wordsOf(`${said.quote} ${said.wrong}`);
  const fixed = wordsOf(repair.map((call) => argumentText(call.arguments)).join(' '));
  const vocabularies = calls.map((call) => wordsOf(onlyReads(call) ? '' : argumentText(call.arguments)));
  const rarity = (word: string): number => 1 / vocabularies.filter((words) => words.has(word)).length;
  const fits = vocabularies.map((words) => {
    const shared = [...words].filter((word) => told.has(word) || fixed.has(word));
    const isAbout = shared.length >= FEWEST_SHARED && shared.some((word) => told.has(word));
    return isAbout ? sum(shared.map((word) => (told.has(word) ? 3 : 1) * rarity(word))) / Math.log(words.size + 8) : 0;
  });
  const best = Math.max(0, ...fits);
  const mistake = { kind: 'correction', summary: said.quote, ...said, repair } as const;
  return momentAt(source, calls, best > 0 ? fits.indexOf(best) : calls.length, mistake);
}

/**
 * The step of a capture that went well; null if it only loaded a skill. A step like one that people corrected is the
 * same mistake, which this person let pass.
 */
export function passingMoment(source: TurnSource, failing: readonly Moment[]): Moment | null {
  const calls = callsOfTurn(source);
  const own = calls.filter(({ chosen }) => chosen);
  const step = own.find((call) => !isLoad(call));
  if (own.some(({ error }) => error !== null) || (!step && (own.length > 0 || !source.own.text))) return null;
  const at = step ? calls.indexOf(step) : calls.length;
  // What follows a failed call, such as an apology, is no example of the skill doing well.
  if (calls.slice(Math.max(0, at - AFTERMATH), at).some(({ error }) => error !== null)) return null;
  const isCorrected = ({ step: other, mistake }: Moment): boolean =>
    mistake?.kind === 'correction' && isSameStep(step ?? null, other);
  return failing.some(isCorrected) ? null : momentAt(source, calls, at, null);
}
