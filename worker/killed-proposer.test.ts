import { expect, onTestFinished, test } from 'vitest';
import { pg } from '@/db/client';
import { getLoop } from '@/services/loops/get-loop';
import { queueLoop } from '@/services/loops/queue-loop';
import { getProposal } from '@/services/proposals/get-proposal';
import { queueProposal } from '@/services/proposals/queue-proposal';
import { useTestDatabase } from '@/testing/database';
import { startCli } from '@/testing/run-cli';
import { openTiny } from '@/testing/tiny-benchmark';
import { useWorkshop } from '@/testing/workshop';
import { startWorker } from './start-worker';

const database = useTestDatabase();
const workshop = useWorkshop();
process.env.SKILLGAUGE_LOCK_SECONDS = '2';

/** Kills a worker that has the proposer's answer, while a lock keeps it from saving the edit. Another then starts. */
async function killBeforeTheSave({ root, env, actor }) {
  const shared = { DATABASE_URL: database.url, SKILLGAUGE_LOCK_SECONDS: '2' };
  await pg().begin(async (sql) => {
    await sql`lock table skill_versions in share mode`;
    const victim = startCli(['worker'], { cwd: root, env: { ...env, ...shared } });
    onTestFinished(() => victim.stop('SIGKILL'));
    await expect
      .poll(() => sql`select from captures where team = ${actor.team} and session like '%/proposer'`)
      .toHaveLength(1);
    await victim.stop('SIGKILL');
  });
  const worker = await startWorker(() => {});
  onTestFinished(() => worker.close());
}

test("a proposal goes on from the proposer's recorded answer", async () => {
  const place = openTiny(workshop);
  const { id } = await queueProposal(place.actor, { run: (await place.run()).id });
  await killBeforeTheSave(place);
  await expect.poll(() => getProposal(place.actor, id), { interval: 250 }).toMatchObject({ status: 'pending' });
  expect(workshop.proposer_requests).toHaveLength(1);
});

test('so does a loop', async () => {
  const place = openTiny(workshop);
  const { id } = await queueLoop(place.actor, { benchmark: 'benchmark.yaml', max_rounds: 1, candidates: 1 });
  await killBeforeTheSave(place);
  const finished = { status: 'finished', proposal: { status: 'pending' } };
  await expect.poll(() => getLoop(place.actor, id), { interval: 250 }).toMatchObject(finished);
  expect(workshop.proposer_requests).toHaveLength(1);
});
