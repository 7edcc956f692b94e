import type { CaptureEvent } from '@/core/records/events';
import type { Ending, SessionCall, Turn } from './session';

const has = ({ events }: Pick<SessionCall, 'events'>, wanted: CaptureEvent['type']): boolean =>
  events?.some(({ type }) => type === wanted) ?? false;

/** The calls of the conversation with the person: no sub-agent's, and none that the client makes for itself. */
export function mainCalls<Call extends Pick<SessionCall, 'agent' | 'events'>>(calls: readonly Call[]): Call[] {
  const own = calls.filter((call) => call.agent === null && !has(call, 'side_call'));
  const withTools = own.filter((call) => !has(call, 'no_tools'));
  return withTools.length > 0 ? withTools : own;
}

/** Of all that a sub-agent's calls tell, only a refusal is the person's doing. Several calls may tell of one. */
function addRefusalsOfSubAgents<Call extends SessionCall>({ calls, signals }: Turn<Call>): void {
  const told = new Set<string>();
  for (const call of calls.filter(({ agent }) => agent !== null)) {
    for (const [index, { type, name: tool, key }] of call.events?.entries() ?? []) {
      if (type !== 'declined' || told.has(`${call.agent} ${key}`)) continue;
      told.add(`${call.agent} ${key}`);
      signals.push({ kind: type, call, index, tool });
    }
  }
}

/**
 * Splits a session's calls, which are in order of time, at the person's messages, and notes the signals that are events.
 * A sub-agent belongs to the turn in which it began, however long it runs.
 */
export function splitTurns<Call extends SessionCall>(calls: readonly Call[]): Turn<Call>[] {
  const main = mainCalls(calls);
  const isMain = new Set(main);
  const turns: Turn<Call>[] = [];
  const turnOfAgent = new Map<string, Turn<Call>>();
  /** The events of requests that got no whole reply, which the next request brings again. */
  const repeated = new Set<string>();
  /** Refusals that a logged call has told of, which its next request brings too. */
  const told = new Set<string | undefined>();
  /** Every request after a compaction brings its summary again. */
  const summaries = new Set<string>();
  /** The hashes of the messages that have opened a turn. */
  const messages = new Set<string | undefined>();
  /** The last call, if the client hung up on it. That is all that some clients show of an interruption. */
  let brokenOff: Call | undefined;
  /** Calls that came before the person's first message, such as the client's request for a title. */
  let early: Call[] = [];

  function open(prompt: Turn<Call>['prompt']): Turn<Call> {
    const turn = { prompt, calls: early, signals: [] };
    early = [];
    turns.push(turn);
    if (prompt) messages.add(prompt.call.events?.[prompt.index]?.hash);
    return turn;
  }

  /** A call that follows no captured one, and works on a message that no turn has, is of another conversation. */
  function openIfApart(call: Call): void {
    const index = call.events?.findIndex(({ when }) => when === 'earlier') ?? -1;
    const hash = call.events?.[index]?.hash;
    const { prompt } = turns.at(-1) ?? {};
    // A log's message has no hash, so it may be the same one.
    const mayBeSame = prompt && !prompt.call.events?.[prompt.index]?.hash;
    if (hash && !call.parent_id && !messages.has(hash) && !mayBeSame) open({ call, index });
  }

  function apply(call: Call, when: CaptureEvent['when']): void {
    const compactions: number[] = [];
    for (const [index, event] of call.events?.entries() ?? []) {
      if (event.when !== when || repeated.has(event.key ?? '')) continue;
      const { type: kind, name: tool, key } = event;
      if (kind === 'declined' && when) told.add(key);
      else if (kind === 'declined' && told.has(key)) continue;
      if (kind === 'compacted' && key && summaries.has(key)) continue;
      if (kind === 'compacted' && key) summaries.add(key);
      if (kind === 'prompt' && brokenOff && !has(call, 'interrupted'))
        turns.at(-1)?.signals.push({ kind: 'interrupted', call: brokenOff });
      if (kind === 'prompt') brokenOff = undefined;
      if (kind === 'prompt') open({ call, index });
      else if (kind !== 'interrupted' && kind !== 'declined' && kind !== 'compacted') continue;
      // The summary that opens a continued session belongs to the turn that it is sent with.
      else if (kind === 'compacted' && turns.length === 0) compactions.push(index);
      else (turns.at(-1) ?? open(null)).signals.push({ kind, call, index, tool });
    }
    for (const index of compactions) (turns.at(-1) ?? open(null)).signals.push({ kind: 'compacted', call, index });
  }

  for (const call of calls) {
    if (!isMain.has(call)) {
      const turn = turnOfAgent.get(call.agent ?? '') ?? turns.at(-1);
      if (turn && call.agent) turnOfAgent.set(call.agent, turn);
      (turn?.calls ?? early).push(call);
      continue;
    }
    openIfApart(call);
    apply(call, undefined);
    (turns.at(-1) ?? open(null)).calls.push(call);
    apply(call, 'reply');
    brokenOff = call.partial && call.failure_kind !== 'provider' ? call : undefined;
    if (call.failure_kind !== 'provider' && !call.partial) repeated.clear();
    else for (const { key, when } of call.events ?? []) if (key && !when) repeated.add(key);
  }
  if (early.length > 0) open(null);
  const last = main.at(-1);
  if (last) apply(last, 'later');
  for (const turn of turns) addRefusalsOfSubAgents(turn);
  return turns;
}

export function endingOf({ calls, signals }: Turn): Ending {
  const last = mainCalls(calls).at(-1) ?? calls.at(-1);
  if (signals.some(({ kind }) => kind === 'interrupted')) return 'interrupted';
  if (last?.failure_kind === 'provider') return 'error';
  if (last?.tool_call_count === 0) return 'answered';
  const isLast = ({ call }: Turn['signals'][number]): boolean => call === last || !calls.includes(call);
  return signals.some((signal) => signal.kind === 'declined' && isLast(signal)) ? 'declined' : 'unfinished';
}
