import { groupBy } from '@/core/group-by';
import type { CaptureEvent } from '@/core/records/events';
import type { ParentLink } from './parent-link';

/** A call's place in its conversation. */
export interface Turn {
  id: string;
  session: string;
  timestamp: Date;
  turn_key: bigint | null;
  response_key: bigint | null;
  history_key: bigint | null;
  parent: ParentLink | null;
  parent_id: string | null;
  awaiting_results: boolean;
  answer_id: string | null;
  events: CaptureEvent[] | null;
}

export function briefKeys({ events }: Turn): string[] {
  return events?.flatMap(({ type, key }) => (type === 'brief' && key) || []) ?? [];
}

export function offeredKeys(turn: Turn): string[] {
  return [turn.turn_key, turn.response_key, ...briefKeys(turn)].flatMap((key) => key?.toString() ?? []);
}

/**
 * Sets `parent_id` for each of `children` afresh, whatever they had chosen before, so that the order of their arrival
 * plays no part. `turns` holds them and their candidates, oldest first. Returns, for each reply whose tool results are
 * theirs to bring, the child that brings them, or null.
 */
export function chooseParents<T extends Turn>(turns: T[], children: Set<T>): Map<T, T | null> {
  const byId = new Map(turns.map((turn) => [turn.id, turn]));
  const entries = turns.map((turn, place) => ({ turn, place, history: turn.history_key?.toString() }));
  const offers = groupBy(
    entries.flatMap((entry) => offeredKeys(entry.turn).map((key) => ({ key, ...entry }))),
    ({ key }) => key,
  );
  const answers = new Map<T, T | null>();
  for (const turn of turns)
    if (turn.awaiting_results || children.has(byId.get(turn.answer_id ?? '') as T)) answers.set(turn, null);
  for (const child of children) child.parent_id = null;

  /** Prefers the same history, then a reply that came before the request, then one still waiting, then the nearest. */
  function bestFor(child: T, childPlace: number, link: ParentLink, exact: boolean): T | undefined {
    let best: { turn: T; fit: number; distance: number } | undefined;
    for (const key of link.keys) {
      for (const { turn, place, history } of offers.get(key) ?? []) {
        if (turn === child || (exact && history !== link.history_key)) continue;
        // Where one id comes again and again, a later call that looks for it too is no predecessor.
        if (!exact && place > childPlace && turn.parent?.keys.includes(key)) continue;
        const isBefore = place < childPlace || (link.time_given && turn.timestamp <= child.timestamp);
        const fit = 2 * Number(isBefore) + Number(!link.by_brief && answers.get(turn) === null);
        const distance = Math.abs(childPlace - place - 0.25);
        if (!best || fit > best.fit || (fit === best.fit && distance < best.distance)) best = { turn, fit, distance };
      }
    }
    return best?.turn;
  }

  function descendsFrom(start: T, ancestor: T): boolean {
    let turn: T | undefined = start;
    for (let steps = turns.length; turn && turn !== ancestor && steps > 0; steps--)
      turn = byId.get(turn.parent_id ?? '');
    return turn === ancestor;
  }

  for (const exact of [true, false]) {
    for (const { turn: child, place } of entries) {
      if (!child.parent || child.parent_id !== null || !children.has(child)) continue;
      const parent = bestFor(child, place, child.parent, exact);
      if (!parent || (!exact && descendsFrom(parent, child))) continue;
      child.parent_id = parent.id;
      if (answers.get(parent) === null && child.parent.results.length > 0) answers.set(parent, child);
    }
  }
  return answers;
}

/** Gives each call the session of the call before it, unless its source named one. */
export function inheritSessions(byId: Map<string, Turn>): void {
  const seen = new Set<Turn>();
  for (const start of byId.values()) {
    const chain: Turn[] = [];
    let session = start.session;
    for (let call: Turn | undefined = start; call; call = byId.get(call.parent_id ?? '')) {
      session = call.session;
      if (seen.has(call) || call.parent?.session_given) break;
      seen.add(call);
      chain.push(call);
    }
    for (const call of chain) call.session = session;
  }
}
