import { sum } from '@/core/arithmetic';
import { UTC_OFFSET } from '@/core/captures/filters';
import type { Observation } from '@/core/context/audit/observe';
import { stretchCost } from '@/core/context/audit/prompt-price';
import type { Weights } from '@/core/context/audit/thin-sessions';
import { digest } from '@/core/digest';
import { wallClock } from '@/core/time/time';
import type { Finding } from './finding';
import { monthlySaving } from './monthly-saving';

export interface AuditedCall extends Observation, Weights {
  capture: string;
  session: string;
  project: string | null;
  /** Its project and model: as near as labels come to telling one agent from another. */
  agent: string;
  time: number;
  /** It is no part of the sample, and was read only to date or rule out a finding. */
  outside_sample: boolean;
  /** What its prompt cost, which is less than the list price where its source stated a lower cost. */
  paid_usd: number;
}

/** One team's calls, oldest first. */
export interface Traffic {
  team: string;
  zone: string;
  calls: AuditedCall[];
}

/** What one finding takes up of each call that carries it, in reported tokens. */
export type CallCosts = Map<AuditedCall, { tokens: number; usd: number }>;

type Wording = Pick<Finding, 'kind' | 'name' | 'summary' | 'next_step'> & Partial<Pick<Finding, 'parts'>>;

const EVIDENCE = 5;

export function charge(costs: CallCosts, call: AuditedCall, at: number, size: number): void {
  const entry = costs.get(call) ?? { tokens: 0, usd: 0 };
  entry.tokens += size * call.scale;
  const usd = stretchCost(call.price ?? [], call.unseen + at * call.scale, size * call.scale);
  entry.usd = Math.min(entry.usd + usd, call.paid_usd);
  costs.set(call, entry);
}

function dayOf(time: number, zone: string): string {
  if (!UTC_OFFSET.test(zone)) return wallClock(time, zone).day;
  // Node 20's Intl takes no offsets.
  return wallClock(time - Date.parse(`1970-01-01T00:00:00${zone}`), 'UTC').day;
}

function spread<Item>(items: Item[], count: number): Item[] {
  const places = Array.from({ length: count }, (_, index) => Math.round((index * (items.length - 1)) / (count - 1)));
  return [...new Set(places.flatMap((place) => items[place] ?? []))];
}

/** Prices a finding; nothing if none of it falls in the range. */
export function findingOf(traffic: Traffic, key: string, costs: CallCosts, wording: Wording): Finding[] {
  const all = [...costs].map(([call, entry]) => ({ call, ...entry })).sort((a, b) => a.call.time - b.call.time);
  const billed = all.filter(({ call }) => call.weight > 0 && call.scale > 0);
  const [first, last, start] = [all[0], all.at(-1), billed[0]];
  if (!first || !last || !start) return [];
  const total = (of: (entry: (typeof all)[number]) => number): number =>
    sum(billed.map((entry) => of(entry) * entry.call.weight));
  const calls = total(() => 1);
  const spent_usd = billed.some(({ call }) => call.price) ? total(({ usd }) => usd) : null;
  const projects = new Set(all.flatMap(({ call }) => call.project ?? []));
  const finding = {
    id: digest(`${traffic.team}\0${wording.kind}\0${key}`),
    team: traffic.team,
    project: billed.every(({ call }) => call.project === start.call.project) ? start.call.project : null,
    projects: [...projects].sort(),
    ...wording,
    tokens: Math.round(total(({ tokens }) => tokens) / calls),
    cost_usd: all.some(({ call }) => call.price?.length) ? monthlySaving(wording.kind, all, traffic.calls) : null,
    spent_usd,
    since: dayOf(first.call.time, traffic.zone),
    first_seen: new Date(first.call.time).toISOString(),
    last_seen: new Date(last.call.time).toISOString(),
    calls: Math.round(calls),
    unpriced_calls: Math.round(total(({ call }) => (call.price ? 0 : 1))),
    parts: wording.parts ?? [],
    evidence: spread([...new Set(all.map(({ call }) => call.capture))], EVIDENCE),
  };
  return [finding];
}

/** Estimated sizes as the providers of these calls count them. */
export function reportedSize(calls: Iterable<AuditedCall>): (size: number) => number {
  const scales = [...calls].flatMap(({ scale }) => scale || []);
  const scale = sum(scales) / (scales.length || 1);
  return (size) => Math.round(size * scale);
}
