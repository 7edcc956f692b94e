import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { storeCaptures } from '@/services/captures/store-captures';
import { listedServer, ticketTraffic } from '@/testing/connectors';
import { useTestDatabase } from '@/testing/database';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { checkConnectors, checkedConnectors, findingsFor } from './check-connectors';

useTestDatabase();
const workspace = tempFolder();
process.env.SKILLGAUGE_WORKSPACE = workspace;
const register = (desk: object) =>
  writeFileSync(join(workspace, 'skillgauge.yaml'), JSON.stringify({ connectors: { desk } }));

test('a member reads the last check, which holds until the endpoint changes, and may not dial', async () => {
  const member = teamActor();
  register(listedServer());
  await expect(checkConnectors(member)).rejects.toMatchObject({ code: 'forbidden' });
  expect(await checkedConnectors(member)).toMatchObject([{ listing: null, checked_at: null }]);

  await checkConnectors(LOCAL_ACTOR);
  register({ ...listedServer(), load: 'deferred' });
  expect(await checkedConnectors(member)).toMatchObject([{ load: 'deferred', listing: { name: 'desk' } }]);
  register({ ...listedServer(), env: ['DESK_KEY'] });
  expect(await checkedConnectors(member)).toMatchObject([{ listing: null, problem: 'DESK_KEY is not set' }]);
});

test("recurring calls come only from the reader's own teams, and not from imported runs", async () => {
  const [ours, theirs] = [teamActor(), teamActor()];
  await storeCaptures(ours, ticketTraffic());
  await storeCaptures(
    theirs,
    ticketTraffic().map((record) => ({ ...record, run: 'nightly' })),
  );
  const servers = (await checkConnectors(LOCAL_ACTOR, { desk: listedServer() })).flatMap(
    ({ listing }) => listing ?? [],
  );
  expect((await findingsFor(ours, servers)).sequences).toHaveLength(1);
  expect((await findingsFor(theirs, servers)).sequences).toEqual([]);
});
