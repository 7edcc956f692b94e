import { sum } from '@/core/arithmetic';
import { LONG_PROMPT_TOKENS } from '@/core/context/audit/prompt-price';
import { formatCents } from '@/core/format/money';
import { formatCount, plural } from '@/core/format/number';
import { groupBy } from '@/core/group-by';
import { findingOfCalls, type WeighedCall } from './call-costs';
import type { Charge, ChargedFinding } from './charges';
import type { Finding } from './finding';

const LIMIT = formatCount(LONG_PROMPT_TOKENS);

/** What the finding says of these calls. */
export function describeLongCalls(calls: Charge[]): Pick<Finding, 'summary'> {
  const sessions = sum([
    ...new Map(calls.map(({ session, session_weight = 1 }) => [session, session_weight])).values(),
  ]);
  const longest = calls.reduce((most, { input_tokens = 0 }) => Math.max(most, input_tokens), 0);
  const surcharge = sum(calls.map(({ surcharge_usd = 0 }) => surcharge_usd));
  const tier = surcharge >= 0.005 ? ` Higher prices for long prompts make up ${formatCents(surcharge)} of it.` : '';
  return {
    summary: `${plural(Math.round(sessions), 'session')} went on past ${LIMIT} input tokens, up to ${formatCount(longest)}, and every call paid for the whole history. Only the part past that size is counted.${tier}`,
  };
}

/** What conversations paid for the history past `LONG_PROMPT_TOKENS`. One long prompt on its own is no history. */
export function findLongContext(team: string, long: WeighedCall[]): ChargedFinding[] {
  const conversations = groupBy(long, ({ session, sub_agent }) => `${session}\0${sub_agent}`);
  return findingOfCalls(
    team,
    'long',
    [...conversations.values()].filter((own) => own.length > 1).flat(),
    ({ long_tokens, long_usd, usage, surcharge_usd, weight }) => ({
      tokens: long_tokens,
      usd: long_usd,
      details: {
        input_tokens: usage?.input_tokens ?? 0,
        surcharge_usd: surcharge_usd * weight,
        session_weight: weight,
      },
    }),
    (charges) => ({
      kind: 'long_context',
      name: `History past ${LIMIT} tokens`,
      ...describeLongCalls(charges),
      next_step: `Start a new session for each new task, and compact a long one at about ${LIMIT} tokens, by hand or with a lower auto-compact limit. Leave wide searches to sub-agents, whose results do not stay in the history.`,
    }),
  );
}
