import { tokensOf } from '@/core/context/kinds';
import { plural } from '@/core/format/number';
import { groupBy } from '@/core/group-by';
import { findingOf, type Traffic } from './call-costs';
import type { ChargedFinding } from './charges';
import { chargeTexts, passagesOf, textOf, walkCopies } from './passages';

const SMALLEST_PASSAGE_TOKENS = 60;
/** What the extra copies must come to in one conversation. */
const ENOUGH_TOKENS = 300;

/** Text that several messages of one conversation each hold. History that is merely resent holds it once. */
export async function findRepeated(traffic: Traffic): Promise<ChargedFinding[]> {
  const { calls } = traffic;
  const walk = walkCopies(calls, 'later');
  const passages = (await passagesOf(walk, 1)).filter(({ chunks }) => tokensOf(chunks) >= SMALLEST_PASSAGE_TOKENS);
  const texts = [...groupBy(passages, (passage) => passage.calls[0] ?? 0)].map(([from, parts]) => textOf(parts, from));
  await chargeTexts(walk, calls, texts);
  return texts.flatMap(({ chunks, costs }) => {
    const sessions = new Map<string, number>();
    for (const [{ session, incremental, scale }, { tokens }] of costs) {
      const [known, size] = [sessions.get(session) ?? 0, tokens / (scale || 1)];
      sessions.set(session, incremental ? known + size : Math.max(known, size));
    }
    const most = [...sessions.values()].reduce((a, b) => Math.max(a, b), 0);
    // Something pasted twice, once, is no boilerplate.
    const recurs = sessions.size > 1 || most > 1.5 * tokensOf(chunks);
    if (most < ENOUGH_TOKENS || !recurs) return [];
    return findingOf(traffic, String(chunks[0]?.key), costs, {
      kind: 'repeated',
      name: chunks[0]?.opening ?? '',
      summary: `This text was sent again in later messages of ${plural(sessions.size, 'conversation')} that already held it. Only the extra copies are counted.`,
      next_step: 'Send it once, in the system prompt or the first message: the model still has it on later turns.',
    });
  });
}
