import { and, eq, type SQL, sql } from 'drizzle-orm';
import { observeLogged } from '@/core/context/audit/observe';
import { promptCost } from '@/core/context/audit/prompt-price';
import type { AuditedCall } from '@/core/context/findings/call-costs';
import { digest } from '@/core/digest';
import type { PriceOverride } from '@/core/prices/price-override';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { sessions } from '@/db/schema/sessions';
import { IS_LOGGED, rebuildPrompts } from '@/services/captures/logged-prompts';
import { pricedCalls } from '@/services/captures/priced-calls';
import type { Weigh } from './history-findings';

/** Holds for every logged call, and has an index, so a team with no logs is not searched for them. */
const IS_INDIRECT = sql`${captures.indirect}`;

interface Candidate {
  session: string;
  calls: number;
  input_tokens: number;
}

/**
 * Picks sessions of about `budget` calls in all, and gives how many each stands for. A session's chance goes by its
 * input tokens, so the few that hold most of the cost are always read. The sample is the same each time.
 */
export function sampleSessions(all: Candidate[], budget: number): Map<string, number> {
  const ranked = all
    .map((each) => {
      const draw = (Number.parseInt(digest(each.session).slice(0, 8), 16) + 1) / 2 ** 32;
      return { ...each, size: each.input_tokens + 1, priority: (each.input_tokens + 1) / draw };
    })
    .sort((a, b) => b.priority - a.priority);
  let [taken, calls] = [0, 0];
  while (taken < ranked.length && calls < budget) calls += ranked[taken++]?.calls ?? 0;
  // Priority sampling: the first priority that is left out makes these weights unbiased.
  const threshold = ranked[taken]?.priority ?? 0;
  return new Map(ranked.slice(0, taken).map(({ session, size }) => [session, Math.max(threshold / size, 1)]));
}

/**
 * One team's logged calls among `all`, oldest first, each with its history rebuilt. That takes the calls before it, so
 * logs are sampled by whole sessions.
 */
export async function loggedCalls(
  team: string,
  all: SQL | undefined,
  weigh: Weigh,
  budget: number,
  prices: Record<string, PriceOverride>,
): Promise<AuditedCall[]> {
  const candidates = await db()
    .select({ session: sessions.session, calls: sessions.calls, input_tokens: sessions.input_tokens })
    .from(sessions)
    .where(
      and(
        eq(sessions.team, team),
        sql`exists (select from ${captures} where ${and(eq(captures.session, sql`"sessions"."session"`), all, IS_LOGGED, IS_INDIRECT)})`,
      ),
    );
  if (candidates.length === 0) return [];
  const weights = sampleSessions(candidates, budget);
  const picked = and(
    eq(captures.team, team),
    sql`${captures.session} = any(${sql.param([...weights.keys()])}::text[])`,
  );
  const [prompts, calls] = await Promise.all([
    rebuildPrompts(picked, 2 * budget),
    pricedCalls(and(picked, all, IS_LOGGED), 2 * budget, prices),
  ]);
  return calls.flatMap(({ capture, session, sub_agent, project, model, time, price }) => {
    const prompt = prompts.get(capture);
    if (!prompt) return [];
    const [{ weight, recent }, times] = [weigh(time), weights.get(session) ?? 1];
    return {
      ...observeLogged(prompt, sub_agent),
      price,
      paid_usd: promptCost(price),
      capture,
      session,
      project,
      agent: `${project} ${model}`,
      time,
      outside_sample: false,
      weight: weight * times,
      recent: recent * times,
    };
  });
}
