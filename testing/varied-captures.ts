import type { CaptureRecord } from '@/core/records/record';
import { DAY_MS } from '@/core/time/time';
import { seededRandom } from '@/demo/random';
import { assistant, callsTool, chatRecord, toolResult, user } from './chat-records';

export const VARIED = { start: Date.UTC(2026, 0, 1), span: 120 * DAY_MS };

/** Captures over four months with every label, some at the same instant. The word `every3x` is in every third. */
export function variedCaptures(count: number): CaptureRecord[] {
  const random = seededRandom(4);
  const skewed = (prefix: string): string | undefined =>
    random.fraction() < 0.2 ? undefined : `${prefix}-${Math.floor(random.fraction() ** 3 * 4)}`;
  return Array.from({ length: count }, (_, n) => {
    const words = [3, 25, 400].flatMap((step) => (n % step === 0 ? `every${step}x` : []));
    const offset = random.between(0, VARIED.span / 1000) * 1000;
    const searched = n % 5 === 0 ? [callsTool('a', 'mcp__github__search'), toolResult('a', 'Found')] : [];
    return chatRecord({
      id: `${n}`,
      timestamp: new Date(VARIED.start + (n % 9 ? offset : offset - (offset % (10 * DAY_MS)))).toISOString(),
      history: [user(`${words.join(' ')} ${offset < VARIED.span / 3 ? 'winter' : 'later'}`), ...searched],
      reply: n % 11 === 0 ? callsTool('b', 'read_skill', { name: 'orders' }) : assistant(`Reply ${n}`),
      replyModel: ['gpt-5-mini', 'gpt-4o', 'no-such-model'][Math.floor(random.fraction() ** 2 * 3)],
      tokens: [n % 50 ? random.between(10, 9000) : 250_000, 7],
      project: skewed('project'),
      user: skewed('user'),
      session: `session-${n % 150}`,
      origin: n % 13 ? 'upload' : 'gateway',
      assertions: [{ type: 'right', passed: n % 6 > 0 }],
    });
  });
}
