import { answeredCalls } from '@/core/captures/answered-calls';
import { outcomeOf, type ParentLink } from '@/core/captures/parent-link';
import { responseKey, type TurnKeys, turnKeys } from '@/core/captures/turn-keys';
import type { Capture, ToolCall } from '@/core/records/capture';
import type { CaptureEvent } from '@/core/records/events';
import type { CaptureRecord } from '@/core/records/record';
import type { WithoutContent } from '@/core/storage/without-content';
import type { CaptureRow } from '@/db/schema/captures';

const NO_KEYS: TurnKeys = { turn_key: null, history_key: null, parent: null, brief_keys: [] };

/** Only single calls that carry their history join up into sessions; logs and trials bring their own results. */
function keysOf(record: CaptureRecord, { exchanges: [exchange] }: Capture, team: string): TurnKeys {
  const whole = record.calls ?? record.messages ?? record.run ?? record.revision;
  if (!exchange || whole !== undefined) return NO_KEYS;
  return turnKeys(exchange, team, record.inferred?.includes('session') ? undefined : record.session);
}

type Links = Pick<CaptureRow, 'response_key' | 'turn_key' | 'history_key' | 'awaiting_results' | 'parent'> & {
  answers: ToolCall[];
  briefs: CaptureEvent[];
};

export function hasTime({ timestamp, inferred }: CaptureRecord): boolean {
  return timestamp !== undefined && !inferred?.includes('timestamp');
}

/** What ties a call to those before and after it, and the tool results that it brings for the one before. */
export function linksOf(record: CaptureRecord, capture: Capture, team: string): Links {
  const { parent: sought, turn_key, history_key, brief_keys } = keysOf(record, capture, team);
  const { response_id, tool_calls, exchanges } = capture;
  const answers = sought && exchanges[0] ? answeredCalls(exchanges[0].request) : [];
  const parent: ParentLink | null = sought && {
    keys: (sought.response_key === null ? sought.turn_keys : [sought.response_key]).map(String),
    by_response: sought.response_key !== null,
    ...(sought.by_brief && { by_brief: true }),
    history_key: sought.history_key?.toString() ?? null,
    results: answers.map(outcomeOf),
    session_given: Boolean(record.session),
    time_given: hasTime(record),
  };
  // Tool results that `export` inferred do not count as the record's own. The call still waits for the request that
  // brought them, which would otherwise be linked to another call.
  const isOpen = record.tool_calls
    ? record.inferred?.includes('tool_calls') === true
    : tool_calls.every(({ result, error }) => result === null && error === null);
  const awaiting_results = turn_key !== null && tool_calls.length > 0 && isOpen;
  const response_key = response_id && record.origin !== 'benchmark' ? responseKey(team, response_id) : null;
  const briefs = brief_keys.map((key): CaptureEvent => ({ type: 'brief', key: String(key) }));
  return { response_key, turn_key, history_key, awaiting_results, parent, answers, briefs };
}

/** The same for a record without content, which states its links since they cannot be computed. */
export function statedLinks(record: CaptureRecord, usageOnly: WithoutContent): Links {
  const key = (digits: string | undefined): bigint | null => (digits === undefined ? null : BigInt(digits));
  return {
    response_key: key(usageOnly.response_key),
    turn_key: key(usageOnly.turn_key),
    history_key: key(usageOnly.history_key),
    awaiting_results: usageOnly.awaiting_results ?? false,
    parent: usageOnly.parent ? { ...usageOnly.parent, session_given: Boolean(record.session) } : null,
    answers: [],
    briefs: [],
  };
}
