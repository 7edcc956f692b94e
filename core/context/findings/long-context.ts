import { sum } from '@/core/arithmetic';
import { LONG_PROMPT_TOKENS } from '@/core/context/audit/prompt-price';
import { formatCents } from '@/core/format/money';
import { formatCount, plural } from '@/core/format/number';
import { groupBy } from '@/core/group-by';
import { findingOfCalls, type Traffic, type WeighedCall } from './call-costs';
import type { Finding } from './finding';

/** What conversations paid for the history past `LONG_PROMPT_TOKENS`. One long prompt on its own is no history. */
export function findLongContext(traffic: Omit<Traffic, 'calls'>, long: WeighedCall[]): Finding[] {
  const conversations = groupBy(long, ({ session, sub_agent }) => `${session}\0${sub_agent}`);
  const calls = [...conversations.values()].filter((own) => own.length > 1).flat();
  const inRange = calls.filter(({ weight }) => weight > 0);
  const sessions = sum([...new Map(inRange.map(({ session, weight }) => [session, weight])).values()]);
  const longest = inRange.reduce((most, { usage }) => Math.max(most, usage?.input_tokens ?? 0), 0);
  const surcharge = sum(inRange.map(({ surcharge_usd, weight }) => surcharge_usd * weight));
  const limit = formatCount(LONG_PROMPT_TOKENS);
  const tier = surcharge >= 0.005 ? ` Higher prices for long prompts make up ${formatCents(surcharge)} of it.` : '';
  return findingOfCalls(
    traffic,
    'long',
    calls,
    ({ long_tokens, long_usd }) => ({ tokens: long_tokens, usd: long_usd }),
    {
      kind: 'long_context',
      name: `History past ${limit} tokens`,
      summary: `${plural(Math.round(sessions), 'session')} went on past ${limit} input tokens, up to ${formatCount(longest)}, and every call paid for the whole history. Only the part past that size is counted.${tier}`,
      next_step: `Start a new session for each new task, and compact a long one at about ${limit} tokens, by hand or with a lower auto-compact limit. Leave wide searches to sub-agents, whose results do not stay in the history.`,
    },
  );
}
