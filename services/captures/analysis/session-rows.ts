import { sum } from '@/core/arithmetic';
import { asUuid, digest } from '@/core/digest';
import type { EventPlace, SessionCall, Signal, SignalCounts, Turn } from '@/core/sessions/session';
import { skillsOf } from '@/core/sessions/skills-at-work';
import { endingOf } from '@/core/sessions/split-turns';
import type { CaptureRow } from '@/db/schema/captures';
import type { SessionRow, SignalRow, TurnRow } from '@/db/schema/sessions';

export type StoredCall = SessionCall &
  Pick<CaptureRow, 'session' | 'user' | 'project' | 'origin' | 'cost_pico' | 'usage_unknown' | 'cause_id'>;

type Totals = Pick<SessionRow, Extract<keyof SessionRow, keyof TurnRow>>;

const endOf = ({ timestamp, duration_ms }: StoredCall): number => +timestamp + Math.round(duration_ms ?? 0);

function openingOf({ prompt, calls, signals }: Turn<StoredCall>): StoredCall {
  return (prompt?.call ?? calls[0] ?? signals[0]?.call) as StoredCall;
}

export function turnId(turn: Turn<StoredCall>): string {
  const before = turn.prompt?.call.events?.slice(0, turn.prompt.index).filter(({ type }) => type === 'prompt');
  return asUuid(digest(`${openingOf(turn).id} ${before?.length}`));
}

function totalsOf(team: string, calls: StoredCall[], first: StoredCall): Totals {
  const costs = calls.map(({ cost_pico }) => cost_pico).filter((cost) => cost !== null);
  return {
    team,
    session: first.session,
    started_at: first.timestamp,
    ended_at: new Date(calls.reduce((latest, call) => Math.max(latest, endOf(call)), +first.timestamp)),
    input_tokens: sum(calls.map(({ usage }) => usage?.input_tokens ?? 0)),
    output_tokens: sum(calls.map(({ usage }) => usage?.output_tokens ?? 0)),
    cost_pico: costs.length > 0 ? costs.reduce((total, cost) => total + cost) : null,
    calls: calls.length,
    unpriced: calls.filter(({ cost_pico, usage, usage_unknown }) => cost_pico === null && (usage || usage_unknown))
      .length,
    failures: calls.filter(({ failure_kind, routine }) => failure_kind && !routine).length,
    skills: skillsOf(calls),
  };
}

/** The newest title that the client gave, else the person's first message, else a sub-agent's brief. */
function titleOf(calls: StoredCall[], turns: Turn<StoredCall>[]): EventPlace<StoredCall> | undefined {
  const firstWith = (type: string, among: StoredCall[]): EventPlace<StoredCall> | undefined => {
    for (const call of among) {
      const index = call.events?.findIndex((event) => event.type === type) ?? -1;
      if (index >= 0) return { call, index };
    }
    return undefined;
  };
  const opening = turns.find(({ prompt }) => prompt)?.prompt;
  return firstWith('title', calls.toReversed()) ?? opening ?? firstWith('prompt', calls);
}

function signalRow({ call, ...signal }: Signal<StoredCall>, turn: TurnRow): SignalRow {
  return {
    kind: signal.kind,
    team: turn.team,
    session: turn.session,
    turn_id: turn.id,
    turn: turn.number,
    capture_id: call.id,
    event: signal.index ?? null,
    timestamp: call.timestamp,
    user: call.user,
    project: call.project,
    model: call.model,
    skill: signal.skill ?? null,
    tool: signal.tool ?? null,
    cause_id: signal.kind === 'stuck' ? call.cause_id : null,
    times: signal.times ?? null,
    tokens: signal.tokens ?? null,
    cost_pico: signal.cost_pico ?? null,
  };
}

/** The rows that stand for an analysed session, which has at least one call. */
export function sessionRows(
  team: string,
  calls: StoredCall[],
  turns: Turn<StoredCall>[],
): { session: SessionRow; turns: TurnRow[]; signals: SignalRow[] } {
  const turnRows: TurnRow[] = [];
  const signals: SignalRow[] = [];
  for (const turn of turns) {
    const opening = openingOf(turn);
    const totals = totalsOf(team, turn.calls, turn.calls[0] ?? opening);
    const before = turnRows.at(-1);
    // `Object.assign` takes a tenth of the time of a spread here.
    const row: TurnRow = Object.assign(totals, {
      id: turnId(turn),
      number: turnRows.length + 1,
      capture_id: opening.id,
      prompt_event: turn.prompt?.index ?? null,
      idle_ms: before ? Math.max(0, +totals.started_at - +before.ended_at) : null,
      ending: endingOf(turn),
      capture_ids: turn.calls.map(({ id }) => id),
    });
    turnRows.push(row);
    for (const signal of turn.signals) signals.push(signalRow(signal, row));
  }
  const counts: SignalCounts = {};
  for (const { kind } of signals) counts[kind] = (counts[kind] ?? 0) + 1;
  const first = calls[0] as StoredCall;
  const title = titleOf(calls, turns);
  const session: SessionRow = Object.assign(totalsOf(team, calls, first), {
    turns: turns.length,
    title_capture_id: (title?.call ?? first).id,
    title_event: title?.index ?? null,
    origin: first.origin,
    user: calls.find(({ user }) => user)?.user ?? null,
    project: calls.find(({ project }) => project)?.project ?? null,
    signals: counts,
  });
  return { session, turns: turnRows, signals };
}
