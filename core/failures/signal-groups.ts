import { answeredCalls } from '@/core/captures/answered-calls';
import { refusalIn } from '@/core/clients/profiles';
import { programsOf } from '@/core/clients/shell-programs';
import { asUuid, digest } from '@/core/digest';
import { groupBy } from '@/core/group-by';
import type { Capture, ToolCall } from '@/core/records/capture';
import type { CaptureEvent } from '@/core/records/events';
import { excerpt, storableText } from '@/core/text';
import { DAY_MS } from '@/core/time/time';
import { type DayCounts, type Trend, trendOf } from './trend';

const MOST_EXAMPLES = 3;

/** One refusal or correction. */
export interface Occurrence {
  team: string;
  session: string;
  capture_id: string;
  user: string | null;
  timestamp: Date;
  tool: string | null;
  /** The command that was declined, or the topic of a correction. */
  subject: string | null;
  skill: string | null;
  /** The person's own. */
  words: string | null;
}

/** Refusals of the same thing, or corrections on the same topic. */
export interface SignalGroup extends Pick<Occurrence, 'team' | 'tool' | 'subject' | 'skill'> {
  /** The same for as long as its team, tool, skill and subject are. `propose` takes a correction's. */
  id: string;
  times: number;
  sessions: number;
  people: number;
  trend: Trend | null;
  first_seen: string;
  last_seen: string;
  examples: Pick<Occurrence, 'session' | 'capture_id' | 'words'>[];
}

export interface SignalGroups {
  refusals: SignalGroup[];
  corrections: SignalGroup[];
}

/** Of `git add . && git push`, a person objects to the last step that does something. */
function commandIn(call: ToolCall | undefined): string | null {
  const programs = (call && programsOf(call)) ?? [];
  const program = programs.findLast(({ reads }) => !reads) ?? programs[0];
  if (!program) return null;
  return storableText(excerpt(`${program.name} ${program.subcommand ?? ''}`, 80));
}

/** At the index of each `declined` event, the command that was refused. Null if there is no such command. */
export function declinedCommands(events: CaptureEvent[], { exchanges, tool_calls }: Capture): (string | null)[] | null {
  if (!events.some(({ type }) => type === 'declined')) return null;
  const request = exchanges.at(-1)?.request;
  const [brought, own] = [request ? answeredCalls(request) : [], tool_calls].map((calls) =>
    calls.filter(({ result }) => refusalIn(result ?? '')),
  );
  const commands = events.map(({ type, when }) =>
    type === 'declined' ? commandIn((when ? own : brought)?.shift()) : null,
  );
  return commands.some(Boolean) ? commands : null;
}

const plain = (text: string | null): string =>
  text
    ?.toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim() ?? '';

export function signalGroupId({
  team,
  tool,
  skill,
  subject,
}: Pick<Occurrence, 'team' | 'tool' | 'skill' | 'subject'>): string {
  return asUuid(digest(JSON.stringify([team, tool, skill, plain(subject)])));
}

function groupOf(same: Occurrence[], traffic: DayCounts): SignalGroup {
  const [newest, oldest] = [same[0] as Occurrence, same.at(-1) as Occurrence];
  const worded = same.toSorted((a, b) => Number(!a.words) - Number(!b.words));
  const bySession = [...groupBy(worded, ({ session }) => session).values()];
  // Each session gives one example before any gives a second.
  const examples = [
    ...bySession.flatMap((own) => own.slice(0, 1)),
    ...bySession.flatMap((own) => own.slice(1).filter(({ words }) => words)),
  ];
  const byDay = groupBy(same, ({ timestamp }) => Math.floor(+timestamp / DAY_MS));
  const sessionsByDay = new Map([...byDay].map(([day, own]) => [day, new Set(own.map(({ session }) => session)).size]));
  return {
    id: signalGroupId(newest),
    team: newest.team,
    tool: newest.tool,
    subject: newest.subject,
    skill: newest.skill,
    times: same.length,
    sessions: bySession.length,
    people: new Set(same.flatMap(({ user }) => user ?? [])).size,
    trend: trendOf(sessionsByDay, traffic),
    first_seen: oldest.timestamp.toISOString(),
    last_seen: newest.timestamp.toISOString(),
    examples: examples
      .slice(0, MOST_EXAMPLES)
      .map(({ session, capture_id, words }) => ({ session, capture_id, words })),
  };
}

/**
 * Groups what came more than once, from occurrences that are newest first. One with no subject goes with those that
 * have the same words, if any do, and else with the rest of its tool.
 */
export function groupSignals(found: Occurrence[], trafficOf: (team: string) => DayCounts): SignalGroup[] {
  // Thousands of occurrences have a few subjects between them.
  const plainTexts = new Map<string | null, string>();
  function keyOf({ team, tool, skill }: Occurrence, text: string | null): string {
    if (!plainTexts.has(text)) plainTexts.set(text, plain(text));
    return `${team}\0${tool ?? ''}\0${skill ?? ''}\0${plainTexts.get(text)}`;
  }
  const byWords = groupBy(
    found.filter(({ subject }) => !subject),
    (one) => keyOf(one, one.words),
  );
  const named = found.map((one) => {
    if (one.subject || !one.words) return one;
    const isRepeated = (byWords.get(keyOf(one, one.words))?.length ?? 0) > 1;
    return !isRepeated ? one : { ...one, subject: `“${excerpt(one.words, 80)}”` };
  });
  return [...groupBy(named, (one) => keyOf(one, one.subject)).values()]
    .flatMap((same) => (same[0] && same.length > 1 ? groupOf(same, trafficOf(same[0].team)) : []))
    .sort((a, b) => b.sessions - a.sessions || b.people - a.people || b.times - a.times);
}
