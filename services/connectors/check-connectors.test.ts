import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { db } from '@/db/client';
import { connectorChecks } from '@/db/schema/connector-checks';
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

const complaining = (words, ...args) => ({
  command: process.execPath,
  args: ['-e', `console.error('Refused', ${words}); process.exit(1)`, '--', ...args],
});

test.each([
  ['a URL', { url: 'http://app:opensesame@127.0.0.1:1/mcp' }],
  ['an argument', complaining('process.argv[2]', '--password', 'opensesame')],
  ['an encoded URL', complaining('decodeURIComponent(new URL(process.argv[1]).password)', 'pg://a:open%20sesame@db')],
  ['a part of a variable', { ...complaining('process.env.OPTS.slice(11)'), env: { OPTS: '--password opensesame' } }],
  ['a default', complaining('process.argv[2]', '--token', `\${DESK_UNSET:-opensesame}`)],
  ['a missing command', { command: 'desk-server --password opensesame' }],
  ['a file of its own', complaining(`'pg:/' + '/app:open' + 'sesame@db'`)],
])("a failing connector's error hides a password from %s", async (_, desk) => {
  register(desk);
  const checks = await checkConnectors(LOCAL_ACTOR);
  const shown = await checkedConnectors(teamActor());
  expect(shown[0].problem).toMatch(/hidden|REDACTED/);
  expect([checks[0].problem, shown[0].problem].join()).not.toContain('sesame');
});

test('a password in an error that was stored before is hidden too', async () => {
  register({ command: 'desk-server', args: ['--password', 'opensesame'] });
  await checkConnectors(LOCAL_ACTOR);
  await db().update(connectorChecks).set({ problem: 'It wrote: opensesame is wrong' });
  expect((await checkedConnectors(teamActor()))[0].problem).toBe(`It wrote: \${hidden} is wrong`);
});
