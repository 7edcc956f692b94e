// How far spend passes a stopping budget under load through two gateways, while another team calls through both as well.
import { setTimeout as delay } from 'node:timers/promises';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { setBudget } from '@/services/budgets/budgets';
import { getCosts } from '@/services/costs/get-costs';
import { startDatabase, stopDatabase } from '@/services/database';
import { setPrice } from '@/services/prices/change-price';
import { tempFolder } from '@/testing/temp-folder';
import type { Row } from './frame/results';
import { type Contender, startScript, startSkillgauge } from './gateway/contenders';
import { onMessages } from './gateway/http-messages';
import { connectTo, nextRequest } from './gateway/load';

const CALL_USD = 0.01;
const CONNECTIONS = 16;
const MARGIN_SECONDS = 5;
const LOADS = [
  { name: 'each connection twice a second', pause_ms: 500, calls: 500 },
  { name: 'as fast as they relay', pause_ms: 0, calls: 10_000 },
];

/** When each call that passed was answered. A connection calls until it is refused, or until `hasEnded`. */
async function callUntilRefused(
  gateways: Contender[],
  team: string,
  pauseMs: number,
  hasEnded: () => boolean = () => false,
): Promise<{ passed: number[]; refused: number }> {
  const result = { passed: [] as number[], refused: 0 };
  async function keepCalling({ port }: Contender): Promise<void> {
    const target = { port, headers: `x-skillgauge-team: ${team}\r\n` };
    const socket = await connectTo(target);
    const send = (): boolean => socket.write(nextRequest(target, { requestBytes: 4096 }), 'latin1');
    await new Promise((resolve, reject) => {
      onMessages(socket.on('error', reject), (head) => {
        const isRefused = !head.startsWith('HTTP/1.1 200');
        if (isRefused) result.refused++;
        else result.passed.push(performance.now());
        if (isRefused || hasEnded()) resolve(null);
        else if (pauseMs > 0) setTimeout(send, pauseMs);
        else send();
      });
      send();
    }).finally(() => socket.destroy());
  }
  await Promise.all(gateways.flatMap((gateway) => Array.from({ length: CONNECTIONS }, () => keepCalling(gateway))));
  return result;
}

async function overshoot(gateways: Contender[], { name, pause_ms, calls }: (typeof LOADS)[number]): Promise<Row> {
  const [team, monthly_usd] = [`team-${calls}`, calls * CALL_USD];
  await setBudget(LOCAL_ACTOR, { team, monthly_usd, stop: true });
  await delay(2000);
  let hasEnded = false;
  const otherLoad = callUntilRefused(gateways, 'other', 500, () => hasEnded);
  const start = performance.now();
  const { passed } = await callUntilRefused(gateways, team, pause_ms);
  hasEnded = true;
  const other = await otherLoad;
  await Promise.all(gateways.map((gateway) => gateway.settle()));
  const over = ((await getCosts(LOCAL_ACTOR, { team })).total.cost_usd ?? 0) - monthly_usd;
  const perSecond = (monthly_usd * 1000) / ((passed[calls - 1] ?? Number.NaN) - start);
  const margin = MARGIN_SECONDS * perSecond + gateways.length * CONNECTIONS * CALL_USD;
  return {
    work: `A budget of $${monthly_usd}, two gateways, ${name}`,
    ours: `$${over.toFixed(2)} over at $${perSecond.toFixed(2)}/s, or ${(over / perSecond).toFixed(1)} s of spend`,
    peer: `Another team: ${other.refused} of ${other.passed.length + other.refused} calls refused`,
    target: `At most $${margin.toFixed(2)} over`,
    met: over >= 0 && over <= margin && other.refused === 0,
  };
}

export async function* run(): AsyncIterable<Row> {
  const home = tempFolder();
  process.env.SKILLGAUGE_HOME = home;
  delete process.env.DATABASE_URL;
  await startDatabase();
  const mock = await startScript('mock-provider');
  const gateways: Contender[] = [];
  try {
    await setPrice(LOCAL_ACTOR, 'gpt-5-mini', { input: 10, output: 0 });
    while (gateways.length < 2) gateways.push(await startSkillgauge(mock, home));
    for (const load of LOADS) yield await overshoot(gateways, load);
  } finally {
    await Promise.all([mock, ...gateways].map((contender) => contender.stop()));
    await stopDatabase({ stopNow: true });
  }
}
