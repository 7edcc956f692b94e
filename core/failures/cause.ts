import { assertionLabel, isFailedCall } from '@/core/captures/score';
import { isRoutine, worstFailure } from '@/core/clients/diagnose';
import type { Category } from '@/core/clients/failure-patterns';
import { asText } from '@/core/json';
import type { Capture, Failure, Message, ToolCall } from '@/core/records/capture';
import { latestSkill, trafficName } from '@/core/skills/loads';
import { excerpt } from '@/core/text';
import { argumentText } from '@/core/tools/match-arguments';
import type { Trend } from './trend';

const LONGEST_NAME = 200;
const LONGEST_ERROR = 240;

/** What failing captures have in common, and one's own words for it. */
export interface Cause {
  kind: Failure['kind'];
  tool: string | null;
  /** With ids, numbers, paths and quoted values taken out. */
  error: string | null;
  assertion: string | null;
  skill: string | null;
  /** The error or assertion as one capture had it. It plays no part in grouping. */
  example: string | null;
  /** What sort of failure a tool call's is; null for other kinds, and where no content is kept. */
  category: Category | null;
  /** It is ordinary work, such as a red test. */
  routine: boolean;
}

export interface FailureGroup extends Cause {
  /** The `cause` filter of the captures takes it. */
  id: string;
  team: string;
  captures: number;
  sessions: number;
  /** Those whose captures name a user. */
  people: number;
  /** Over all time, whatever range was asked for. Null where there are too few sessions to tell. */
  trend: Trend | null;
  /** What the failing captures cost; null if none has a price. */
  wasted_usd: number | null;
  first_seen: string;
  last_seen: string;
}

/** These look for each prompt's own answer, so what they look for says nothing of the cause. */
const ANSWER_CHECKS = new Set(['response_contains', 'regex']);

const JSON_MESSAGE = /[{[].*?"(?:message|detail|error)" ?: ?"((?:[^"\\]|\\.)+).*/;
const CODE = /\b(?:HTTP|[Ss]tatus|[Cc]ode):? \d{1,3}\b/;
const QUOTED = /(?<!\w)(['"`]).*?\1(?!\w)/;
const WORD = /[^\s,;()[\]{}"'`]+/;
const PARTS = new RegExp([CODE, QUOTED, WORD].map(({ source }) => source).join('|'), 'g');

/** An error body's own message says more than the JSON around it. */
function gistOf(error: string): string {
  const line = excerpt(error, 2 * LONGEST_ERROR).replace(JSON_MESSAGE, (_, message: string) =>
    message.replace(/\\(?=["/\\])/g, ''),
  );
  return excerpt(line, LONGEST_ERROR);
}

/** The one-word values of a call, with the parts of a URL taken apart. */
function valuesIn(given: unknown): Set<string> {
  const lines = argumentText(given).slice(0, 2000).split('\n');
  return new Set(
    lines
      .filter((line) => !line.includes(' '))
      .flatMap((line) => line.split(/\/|[?&][^=]*=/))
      .filter(Boolean),
  );
}

/** The same text for errors that differ only in the record, file or value that they are about. */
export function normaliseError(error: string, callArguments?: unknown): string {
  const values = valuesIn(callArguments);
  const general = gistOf(error).replace(PARTS, (part) => {
    if (CODE.exec(part)?.index === 0) return part;
    return /^['"`]|[\d/\\@]|\w\.\w/.test(part) || values.has(part.replace(/[.:]$/, '')) ? '…' : part;
  });
  // Well short of where an error may have been cut, since that place moves with the values in it.
  return general
    .replace(/…(?:[ ,]*…)+/g, '…')
    .slice(0, 100)
    .toWellFormed();
}

function causeFrom(kind: Cause['kind'], text: string, parts: Partial<Cause>): Cause {
  const { tool = null, error = null, assertion = null, skill = null } = parts;
  const short = (name: string | null): string | null => name && excerpt(name, LONGEST_NAME);
  return {
    kind,
    tool: short(tool),
    error,
    assertion: short(assertion),
    skill: short(skill),
    example: gistOf(text),
    category: null,
    routine: false,
  };
}

/** Null if none of the calls failed. `named` stands in where the conversation loads no skill. */
export function causeOfCalls(
  calls: readonly ToolCall[],
  conversation: readonly Message[],
  named: string | null = null,
): Cause | null {
  const worst = worstFailure(calls.filter(isFailedCall));
  if (!worst) return null;
  const { call, line, name, category } = worst;
  const skill = worst.skill
    ? trafficName(worst.skill)
    : (latestSkill([], calls.slice(0, calls.indexOf(call) + 1)) ?? latestSkill(conversation) ?? named);
  const error = name ? excerpt(name, LONGEST_NAME) : normaliseError(line, call.arguments);
  return { ...causeFrom('tool', line, { tool: call.name, error, skill }), category, routine: isRoutine(category) };
}

/** Null for a capture that is not failing. A provider's error is no skill's doing, unless the agent ran out of steps. */
export function causeOf(capture: Capture, named: string | null): Cause | null {
  const { failure, conversation, tool_calls, assertions, status } = capture;
  if (failure === null) return null;
  if (failure.kind === 'tool') return causeOfCalls(tool_calls, conversation, named);
  const skill = latestSkill(conversation, tool_calls) ?? named;
  const failed = assertions.find(({ passed }) => passed === false);
  if (failure.kind === 'provider' || !failed) {
    return causeFrom('provider', failure.message, {
      error: normaliseError(failure.message),
      skill: status < 400 ? skill : null,
    });
  }
  const label = assertionLabel(failed);
  const assertion = ANSWER_CHECKS.has(failed.type) ? failed.type : normaliseError(label);
  return causeFrom('assertion', label, { tool: asText(failed.tool), assertion, skill: asText(failed.skill) ?? skill });
}

/** For a team that keeps usage only. */
export function causeWithoutText(kind: Cause['kind'], status: number = 0): Cause {
  const error = kind === 'provider' && status >= 400 ? `HTTP ${status}` : null;
  return { kind, tool: null, error, assertion: null, skill: null, example: error, category: null, routine: false };
}
