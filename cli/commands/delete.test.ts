import { expect, test } from 'vitest';
import { useTestDatabase } from '@/testing/database';
import { totals } from '@/testing/imports';
import { markedConversation, newMarker } from '@/testing/marked-traffic';
import { runCli } from '@/testing/run-cli';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { tablesHolding } from '@/testing/table-contents';

const database = useTestDatabase();
const cli = (line: string) => runCli(line.split(' '), { env: { DATABASE_URL: database.url } });

test('with no terminal to ask at, a deletion gives its count and waits for --yes', async () => {
  const actor = teamActor();
  await storedIds(actor, markedConversation('x', { user: 'ada' }));
  const refused = await cli('delete user ada');
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(/deletes 3 captures in 1 session.*--yes/) });
  expect((await totals(actor)).captures).toBe(3);
  expect((await cli('delete user ada --yes --json')).json()).toMatchObject({ deleted: true, captures: 3 });
  expect((await totals(actor)).captures).toBe(0);
});

test('setting a period drops older content at once, with no worker', async () => {
  const [actor, marker] = [teamActor(), newMarker()];
  await storedIds(actor, markedConversation(marker));
  expect((await cli(`retention set ${actor.team} 7 --dry-run --json`)).json()).toMatchObject({
    saved: false,
    expiring: 3,
  });
  expect((await cli(`retention set ${actor.team} 7 --yes`)).stdout).toContain('keeps content for 7 days');
  expect(await tablesHolding(marker)).toEqual([]);
});
