import pc from 'picocolors';
import { joinNonEmpty, oneLine, paragraphs, safeText } from '@/cli/output';
import { table } from '@/cli/table';
import { formatUsd } from '@/core/format/money';
import { formatCount, plural } from '@/core/format/number';
import { SIGNAL_KINDS } from '@/core/sessions/session';
import type { SessionDetail, SessionStats, SessionSummary, TurnDetail } from '@/core/sessions/views';
import {
  costOf,
  countedSignals,
  describeEnding,
  describeSignal,
  describeWork,
  idleNote,
  NO_MESSAGE,
  SIGNAL_LABELS,
} from '@/core/sessions/wording';
import { excerpt } from '@/core/text';
import type { BriefCall } from '@/core/tools/brief-call';
import { toolCallLines } from './captures';

const minuteOf = (time: string): string => time.slice(0, 16).replace('T', ' ');

export function describeSessions(sessions: SessionSummary[]): string {
  if (sessions.length === 0) return "No sessions match. To add your agents' logs: skillgauge import --agent-logs";
  const columns: [heading: string, cell: (session: SessionSummary) => string][] = [
    ['Session', ({ session }) => session],
    ['Last call (UTC)', ({ ended_at }) => minuteOf(ended_at)],
    ['Title', ({ title }) => excerpt(title ?? '', 50)],
    ['Person', ({ user }) => user ?? ''],
    ['Project', ({ project }) => project ?? ''],
    ['Turns', ({ turns }) => formatCount(turns)],
    ['Cost', (session) => costOf(session)],
    ['Skills', ({ skills }) => excerpt(skills.join(', '), 40)],
    [
      'Signals',
      ({ signals }) =>
        countedSignals(signals)
          .map(({ kind, count }) => `${count} ${kind}`)
          .join(', '),
    ],
  ];
  const used = columns.filter(([, cell]) => sessions.some(cell));
  return table(
    used.map(([heading]) => heading),
    sessions.map((session) => used.map(([, cell]) => cell(session))),
  );
}

function turnLines(turn: TurnDetail): (string | false | null)[] {
  const { number, text, skills, failures, failing, reply } = turn;
  const idle = idleNote(turn.idle_ms);
  const facts = [
    minuteOf(turn.started_at),
    turn.calls > 0 && costOf(turn),
    describeWork(turn),
    skills.length > 0 && `skills: ${skills.join(', ')}`,
  ];
  return [
    idle && pc.dim(idle),
    `${pc.bold(`Turn ${number}`)}  ${pc.dim(oneLine(joinNonEmpty(facts, ' · ')))}`,
    text === null ? pc.dim(NO_MESSAGE) : safeText(text.trim()).replace(/^/gm, '> '),
    ...turn.signal_details.map(
      (signal) => `  ${pc.yellow(SIGNAL_LABELS[signal.kind])}: ${oneLine(describeSignal(signal))}`,
    ),
    ...failures.map(({ message }) => `  ${pc.red('Failed')}: ${oneLine(excerpt(message, 200))}`),
    failing > failures.length && `  ${plural(failing - failures.length, 'more call')} failed`,
    `  ${joinNonEmpty([describeEnding(turn), reply && oneLine(excerpt(reply, 200))], ': ')}`,
  ];
}

export function describeSession(found: Omit<SessionDetail, 'paging' | 'turn_at'>): string {
  const { session, team, title, user, project, turns } = found;
  const facts = [`Session ${session}`, `team ${team}`, user, project, plural(turns.length, 'turn'), costOf(found)];
  return paragraphs([
    [title && pc.bold(oneLine(title)), oneLine(joinNonEmpty(facts, ' · '))],
    ...turns.map(turnLines),
    [turns.length === 0 && "A benchmark's trial is not split into turns."],
  ]);
}

export interface TurnWithCalls extends TurnDetail {
  /** The tool calls of the agent that the person spoke to. */
  steps: (BriefCall & { capture_id: string })[];
}

export function describeTurn(turn: TurnWithCalls): string {
  const steps = turn.steps.map((step) => [
    ...toolCallLines(step),
    step.error && pc.dim(`  Capture ${step.capture_id}`),
  ]);
  return paragraphs([turnLines(turn), ...steps]);
}

export function describeStats({ sessions, turns, cost_usd, signals, sessions_with }: SessionStats): string {
  const rows = SIGNAL_KINDS.map((kind) => [kind, formatCount(signals[kind]), formatCount(sessions_with[kind])]);
  const totals = [plural(sessions, 'session'), plural(turns, 'turn'), cost_usd !== null && formatUsd(cost_usd)];
  return `${joinNonEmpty(totals, ', ')}\n\n${table(['Signal', 'Times', 'Sessions'], rows)}`;
}
