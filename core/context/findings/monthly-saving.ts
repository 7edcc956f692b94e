import { sum } from '@/core/arithmetic';
import { DAY_MS } from '@/core/time/time';
import type { AuditedCall } from './call-costs';
import type { Finding } from './finding';

export const RECENT_DAYS = 30;
/** An agent that has made this many calls without a finding, for longer than it ever paused, is rid of it. */
const CALLS_WITHOUT = 10;

interface Charge {
  call: AuditedCall;
  usd: number;
}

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
export function monthlySaving(kind: Finding['kind'], charges: Charge[], calls: AuditedCall[]): number {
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

/** Findings can overlap, and a sample can overshoot. Together they still save no more than was spent. */
export function withinSpend(findings: Finding[], spent_usd: number): Finding[] {
  const total = sum(findings.map(({ cost_usd }) => cost_usd ?? 0));
  if (total <= spent_usd) return findings;
  return findings.map((finding) => ({
    ...finding,
    cost_usd: finding.cost_usd && (finding.cost_usd * spent_usd) / total,
  }));
}
