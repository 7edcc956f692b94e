import { sum } from '@/core/arithmetic';
import type { Observation } from '@/core/context/audit/observe';
import { stretchCost } from '@/core/context/audit/prompt-price';
import type { Weights } from '@/core/context/audit/thin-sessions';
import type { PricedCall } from '@/core/context/priced-call';
import { digest } from '@/core/digest';
import { DAY_MS } from '@/core/time/time';
import { dayIn } from '@/core/time/time-range';
import { type Charge, type ChargeDetails, type ChargedFinding, totalsOf } from './charges';
import type { Finding } from './finding';

export interface AuditedCall extends Observation, Weights {
  capture: string;
  session: string;
  project: string | null;
  /** Its project and model: as near as labels come to telling one agent from another. */
  agent: string;
  time: number;
  /** It is no part of the sample, and was read only to date or rule out a finding. */
  outside_sample: boolean;
  /** What its prompt cost, less what `cache_expiry` and `long_context` account for. */
  paid_usd: number;
}

export type WeighedCall = PricedCall & Weights;

/** What a finding needs to know of a call that it charges. */
type ChargedCall = Pick<
  AuditedCall,
  'capture' | 'session' | 'project' | 'agent' | 'time' | 'scale' | 'price' | keyof Weights
>;

/** One team's calls, oldest first. */
export interface Traffic {
  team: string;
  calls: AuditedCall[];
}

interface CallCost {
  tokens: number;
  usd: number;
  details?: ChargeDetails;
}

/** What one finding takes up of each call that carries it, in reported tokens. */
export type CallCosts<Call = AuditedCall> = Map<Call, CallCost>;

type Wording = Pick<Finding, 'kind' | 'name' | 'summary' | 'next_step'> & Partial<Pick<Finding, 'parts'>>;

const EVIDENCE = 5;

export function charge(costs: CallCosts, call: AuditedCall, at: number, size: number): void {
  const entry = costs.get(call) ?? { tokens: 0, usd: 0 };
  entry.tokens += size * call.scale;
  const usd = stretchCost(call.price ?? [], call.unseen + at * call.scale, size * call.scale);
  entry.usd = Math.min(entry.usd + usd, call.paid_usd);
  costs.set(call, entry);
}

function spread<Item>(items: Item[], count: number): Item[] {
  const places = Array.from({ length: count }, (_, index) => Math.round((index * (items.length - 1)) / (count - 1)));
  return [...new Set(places.flatMap((place) => items[place] ?? []))];
}

/** Prices a finding; nothing if no call of the sample has it. */
export function findingOf(
  traffic: Traffic,
  key: string,
  costs: CallCosts<ChargedCall>,
  wording: Wording | ((charges: Charge[]) => Wording),
): ChargedFinding[] {
  const all = [...costs].map(([call, entry]) => ({ call, ...entry })).sort((a, b) => a.call.time - b.call.time);
  const charges = all.flatMap(({ call, tokens, usd, details }): Charge[] => {
    const { time, session, project, weight, scale, price } = call;
    const scaled = { calls: weight, tokens: Math.round(tokens * weight), usd: usd * weight, session_usd: usd };
    return weight > 0 && scale > 0 ? [{ time, session, project, priced: price !== null, ...scaled, ...details }] : [];
  });
  const [first, last] = [all[0], all.at(-1)];
  if (!first || !last || charges.length === 0) return [];
  const { parts = [], ...words } = typeof wording === 'function' ? wording(charges) : wording;
  const projects = new Set(all.flatMap(({ call }) => call.project ?? []));
  const finding = {
    id: digest(`${traffic.team}\0${words.kind}\0${key}`),
    team: traffic.team,
    projects: [...projects].sort(),
    ...words,
    ...totalsOf(charges),
    cost_usd: all.some(({ call }) => call.price?.length) ? monthlySaving(words.kind, all, traffic.calls) : null,
    since: dayIn(first.call.time, 'UTC'),
    first_seen: new Date(first.call.time).toISOString(),
    last_seen: new Date(last.call.time).toISOString(),
    parts,
    evidence: spread([...new Set(all.map(({ call }) => call.capture))], EVIDENCE),
    charges,
  };
  return [finding];
}

/** The same for a finding that rests on token counts alone. It comes of a habit, so it is never taken to have stopped. */
export function findingOfCalls<Call extends WeighedCall>(
  team: string,
  key: string,
  calls: Call[],
  costOf: (call: Call) => CallCost,
  wording: (charges: Charge[]) => Wording,
): ChargedFinding[] {
  const costs = new Map(calls.map((call) => [{ ...call, agent: '', scale: 1 }, costOf(call)]));
  return findingOf({ team, calls: [] }, key, costs, wording);
}

/** Estimated sizes as the providers of these calls count them. */
export function reportedSize(calls: Iterable<AuditedCall>): (size: number) => number {
  const scales = [...calls].flatMap(({ scale }) => scale || []);
  const scale = sum(scales) / (scales.length || 1);
  return (size) => Math.round(size * scale);
}

export const RECENT_DAYS = 30;
/** An agent that has made this many calls without a finding, for longer than it ever paused, is rid of it. */
const CALLS_WITHOUT = 10;

/** Savings go by the last 30 days in UTC before `end`, its own day included. */
export function recentStart(end: number): Date {
  return new Date(Math.max((Math.ceil(end / DAY_MS) - RECENT_DAYS) * DAY_MS, 0));
}

function hasStopped(times: number[], calls: AuditedCall[]): boolean {
  const last = times.at(-1) ?? 0;
  const longestPause = times.reduce((most, time, index) => Math.max(most, time - (times[index - 1] ?? time)), 0);
  const after = calls.filter(({ time }) => time > last);
  return after.length >= CALLS_WITHOUT && (after.at(-1)?.time ?? 0) - last > Math.max(DAY_MS, 2 * longestPause);
}

/**
 * What a finding cost in the last 30 days, or nothing if it has stopped. Text and tools that come with every call count
 * as if they had all along, by their share of what their agents' prompts have cost since they began. It is therefore
 * never more than those prompts did cost. `charges` and `calls` are oldest first.
 */
function monthlySaving(
  kind: Finding['kind'],
  charges: { call: ChargedCall; usd: number }[],
  calls: AuditedCall[],
): number {
  const recent = charges.filter(({ call }) => call.recent > 0);
  const usd = sum(recent.map(({ call, usd }) => usd * call.recent));
  const agents = new Set(recent.map(({ call }) => call.agent));
  const own = calls.filter(({ agent, recent }) => recent > 0 && agents.has(agent));
  const times = recent.map(({ call }) => call.time);
  if (usd === 0 || hasStopped(times, own)) return 0;
  if (kind !== 'bloat' && kind !== 'unused_tools') return usd;
  const began = Math.min(charges[0]?.call.time ?? 0, (own.at(-1)?.time ?? 0) - DAY_MS);
  const paidSince = (start: number): number =>
    sum(own.map((call) => (call.time >= start ? call.paid_usd * call.recent : 0)));
  return (usd * paidSince(0)) / paidSince(began);
}

/** A sample can overshoot, and so can a new text's share of a month. Together findings still save no more than was spent. */
export function withinSpend(findings: ChargedFinding[], spent_usd: number): ChargedFinding[] {
  const total = sum(findings.map(({ cost_usd }) => cost_usd ?? 0));
  if (total <= spent_usd) return findings;
  return findings.map((finding) => ({
    ...finding,
    cost_usd: finding.cost_usd && (finding.cost_usd * spent_usd) / total,
  }));
}
