import { hostname } from 'node:os';
import { readLossCounts, removeLossCount, reportOfLosses } from '@/adapters/spool/loss-counts';
import type { Spool } from '@/adapters/spool/spool';
import { type GatewayReport, LONGEST_PROBLEM } from '@/core/system/gateway-report';
import { loggableText } from '@/core/system/loggable-text';
import type { Delivery } from '@/services/gateway/drain';
import type { CaptureStatus } from './capture-pipeline';

const TICK_MS = 1000;
const REPEAT_MS = 15_000;

/** Tells the destination of lost and stuck calls, also those of gateways that have ended. A healthy one says nothing. */
export function reportTroubles(
  spool: Spool,
  status: () => CaptureStatus,
  send: (reports: GatewayReport[]) => Promise<Delivery>,
): { close(): Promise<void> } {
  let told = { news: 'ok 0', at: 0 };
  let telling: Promise<unknown> | undefined;

  async function tell(): Promise<void> {
    const { state, waiting, problem } = status();
    const own = spool.losses.total;
    const news = `${state} ${own.count}`;
    const isDue = news !== told.news || (state !== 'ok' && Date.now() - told.at > REPEAT_MS);
    const lossCounts = await readLossCounts(spool.root).catch(() => []);
    const reports = lossCounts.map(reportOfLosses);
    if (isDue) {
      const reason = problem && loggableText(problem).slice(0, LONGEST_PROBLEM);
      reports.push({ ...reportOfLosses(own), spool: { host: hostname(), waiting, state, problem: reason } });
    }
    if (reports.length === 0 || (await send(reports)).status !== 'stored') return;
    if (isDue) told = { news, at: Date.now() };
    await Promise.allSettled(lossCounts.map((lossCount) => removeLossCount(spool.root, lossCount)));
  }

  const timer = setInterval(() => {
    telling ??= tell().finally(() => {
      telling = undefined;
    });
  }, TICK_MS).unref();

  return {
    async close(): Promise<void> {
      clearInterval(timer);
      await telling;
      await tell();
    },
  };
}
