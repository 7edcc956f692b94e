import { and, desc, eq, inArray, isNull, type SQL, sql } from 'drizzle-orm';
import { correctedMoment, failingMoment, type Moment, passingMoment } from '@/core/benchmarks/from-captures/moment';
import type { StoredMoment } from '@/core/benchmarks/from-captures/moment-benchmark';
import type { RecordedCall } from '@/core/benchmarks/from-captures/recorded-calls';
import { filesShown } from '@/core/benchmarks/from-captures/skill-files';
import { callsOfTurn } from '@/core/benchmarks/from-captures/turn';
import { groupBy } from '@/core/group-by';
import { db, pg } from '@/db/client';
import { type CaptureRow, captures } from '@/db/schema/captures';
import { loadTurnSource, type StoredSource } from '@/services/benchmarks/from-captures/load-turn';
import type { NamedTarget } from './fix-target';

/** How far back a search goes, so that its cost does not grow with the team's traffic. */
const SEARCHED = { captures: 300, loads: 30 };
/** For each moment that is wanted, so many captures are read at most. */
const TRIES_EACH = 4;
/** A session's later failures are mostly retries of its first, so they are taken only to reach this many moments. */
const FEWEST_FAILING = 3;
/** The model calls of a turn that are searched for the step that was corrected, or for a script's text. */
const WIDE = 150;

export interface Sampled extends StoredMoment {
  row: CaptureRow;
  /** The captures that it was read from. */
  source_ids: string[];
}

interface Candidate {
  row: CaptureRow;
  read(): Promise<Sampled | null>;
}

type Reader = (source: StoredSource) => Moment | null | Promise<Moment | null>;

function candidate(row: CaptureRow, momentOf: Reader, neighbours?: number): Candidate {
  async function read(): Promise<Sampled | null> {
    const source = await loadTurnSource(row, neighbours);
    if (typeof source === 'string') return null;
    const moment = await momentOf(source);
    return moment && { ...moment, row, capture_id: row.id, session: row.session, source_ids: source.source_ids };
  }
  return { row, read };
}

function newest(condition: SQL | undefined): Promise<CaptureRow[]> {
  return db().select().from(captures).where(condition).orderBy(desc(captures.timestamp)).limit(SEARCHED.captures);
}

async function rowsById(ids: string[]): Promise<Map<string, CaptureRow>> {
  return new Map((await db().select().from(captures).where(inArray(captures.id, ids))).map((row) => [row.id, row]));
}

/** Every session's first candidate comes before any session's second, which is read only while there are under `fewest`. */
async function readMoments(sessions: Candidate[][], most: number, fewest: number): Promise<Sampled[]> {
  const ranked = sessions
    .flatMap((own) => own.map((each, rank) => ({ ...each, rank })))
    .sort((a, b) => a.rank - b.rank);
  const found = new Map<string, Sampled>();
  for (const { read, rank } of ranked.slice(0, TRIES_EACH * Math.max(most, FEWEST_FAILING))) {
    if (found.size >= (rank === 0 ? most : Math.min(most, fewest))) break;
    const moment = await read();
    // The same conversation twice would be held out from a proposer that has read it.
    const key = moment && JSON.stringify([moment.history, moment.asked, moment.before.map((call) => call.arguments)]);
    if (key && !found.has(key)) found.set(key, moment);
  }
  return [...found.values()];
}

/** The newest session first, each from its start. */
function bySession(newestFirst: Candidate[]): Candidate[][] {
  return [...groupBy(newestFirst, ({ row }) => row.session).values()].map((own) => own.toReversed());
}

async function failuresOf({ id }: NamedTarget, first?: string): Promise<Candidate[][]> {
  const ofGroup = eq(captures.cause_id, id);
  const [chosen] = first ? await newest(and(ofGroup, eq(captures.id, first))) : [];
  const rows = (await newest(ofGroup)).filter((row) => row.id !== first);
  const all = [...(chosen ? [chosen] : []), ...rows].map((row) => candidate(row, failingMoment));
  return bySession(all).map((own) => own.toSorted((a, b) => Number(b.row === chosen) - Number(a.row === chosen)));
}

/** A correction is about the turn before its own. */
async function correctionsOf({ team, skill, topics }: NamedTarget): Promise<Candidate[][]> {
  const found = await pg()<{ last: string; next: string; quote: string; wrong: string }[]>`
    select last.id as last, signals.capture_id as next, coalesce(quote, correction) as quote, correction as wrong
    from signals join reviews using (turn_id), lateral (
      select captures.id from turns join captures on captures.id = any(capture_ids)
      where turns.session = signals.session and turns.team = signals.team and number < signals.turn and agent is null
        and (events is null or not events @> '[{"type": "no_tools"}]')
      order by number desc, array_position(capture_ids, captures.id) desc limit 1) last
    where kind = 'corrected' and signals.team = ${team} and signals.skill = ${skill} and topic = any(${topics}::text[])
    order by signals.timestamp desc limit ${SEARCHED.captures}`;
  const rows = await rowsById(found.flatMap(({ last, next }) => [last, next]));
  const candidates = found.flatMap(({ last, next, quote, wrong }) => {
    const [row, answer] = [rows.get(last), rows.get(next)];
    if (!row || !answer) return [];
    async function read(source: StoredSource): Promise<Moment> {
      const fixing = await loadTurnSource(answer as CaptureRow, 0);
      const isRead = typeof fixing !== 'string';
      source.source_ids.push(next, ...(isRead ? fixing.source_ids : []));
      return correctedMoment(source, { quote, wrong, repair: isRead ? callsOfTurn(fixing) : [] });
    }
    return candidate(row, read, WIDE);
  });
  return bySession(candidates);
}

/**
 * Calls with the skill at work that did not fail, in turns that nobody objected to. In a session, those before its
 * mistake come first, and of them those that use the skill's files.
 */
async function successesOf({ team, skill }: NamedTarget, failing: Sampled[]): Promise<Candidate[][]> {
  const loads = await pg()<{ session: string }[]>`
    select session from (
      select capture_id from skill_loads where skill = ${skill} and team = ${team} order by timestamp desc limit ${SEARCHED.loads}
    ) load join captures on id = capture_id`;
  const sessions = [...new Set([...loads, ...failing].map(({ session }) => session))];
  const objected = sql`exists (
    select from turns join signals using (team, session)
    where turns.session = captures.session and turns.team = captures.team and captures.id = any(capture_ids)
      and (kind = 'declined' and turn = number or kind in ('corrected', 'interrupted') and turn in (number, number + 1)))`;
  const wentWell = and(eq(captures.team, team), isNull(captures.failure_kind), eq(captures.active_skill, skill ?? ''));
  const runs = failing.flatMap(({ row }) => row.run_id ?? []);
  const rows = [
    ...(await newest(and(wentWell, inArray(captures.session, sessions), sql`not ${objected}`))),
    // The trials of a run that came as results only are in no session.
    ...(runs.length > 0 ? await newest(and(wentWell, inArray(captures.run_id, runs))) : []),
  ];
  const usesFiles = ({ row }: Candidate): number => Number(row.events?.some(({ type }) => type === 'skill_file') ?? 0);
  const isLate = ({ row }: Candidate): number =>
    Number(failing.some((moment) => moment.session === row.session && moment.row.timestamp < row.timestamp));
  const candidates = rows.map((row) => candidate(row, (source) => passingMoment(source, failing)));
  const taken = new Set(failing.map(({ session }) => session));
  return bySession(candidates)
    .sort(([a], [b]) => Number(taken.has(a?.row.session ?? '')) - Number(taken.has(b?.row.session ?? '')))
    .map((own) => own.sort((a, b) => isLate(a) - isLate(b) || usesFiles(b) - usesFiles(a)).slice(0, TRIES_EACH));
}

/** Up to `most` failing moments, that of the capture `first` among them, and then half as many that went well. */
export async function sampleMoments(target: NamedTarget, most: number, first?: string): Promise<Sampled[]> {
  const mistakes = target.kind === 'failure' ? await failuresOf(target, first) : await correctionsOf(target);
  const failing = await readMoments(mistakes, most, FEWEST_FAILING);
  const wanted = Math.ceil(failing.length / 2);
  if (wanted === 0) return [];
  const sessions = await successesOf(target, failing);
  const passing: Sampled[] = [];
  // A session's first calls may only load the skill, so each is read until it gives a moment.
  for (const own of sessions.slice(0, TRIES_EACH * wanted)) {
    const each = Math.min(Math.ceil(wanted / sessions.length), wanted - passing.length);
    if (each > 0) passing.push(...(await readMoments([own], each, each)));
  }
  return [...failing, ...passing];
}

/** The skill's other files, as far as the turns of these moments printed them. The first moment's turn counts first. */
export async function filesInTurns(
  moments: Sampled[],
  skill: string,
): Promise<{ files: Map<string, string>; source_ids: string[] }> {
  const [files, source_ids] = [new Map<string, string>(), [] as string[]];
  for (const [first] of groupBy(moments, ({ session }) => session).values()) {
    const source = await loadTurnSource((first as Sampled).row, WIDE);
    if (typeof source === 'string') continue;
    const calls: RecordedCall[] = callsOfTurn(source);
    const found = [...filesShown(calls, skill)].filter(([path]) => !files.has(path));
    for (const [path, text] of found) files.set(path, text);
    if (found.length > 0) source_ids.push(...source.source_ids);
  }
  return { files, source_ids };
}
