import { expect, test } from 'vitest';
import { useTestDatabase } from '@/testing/database';
import { runCli } from '@/testing/run-cli';
import { openTiny, TINY_SKILL } from '@/testing/tiny-benchmark';
import { edits, useWorkshop } from '@/testing/workshop';

const database = useTestDatabase();
const workshop = useWorkshop();

test('propose, approve and reject answer with the proposal and the exit code for it', async () => {
  const place = openTiny(workshop);
  const env = { ...place.env, DATABASE_URL: database.url };
  const cli = (...args: string[]) => runCli([...args, '--json'], { cwd: place.root, env });
  const run = await place.run();

  const made = await cli('propose', run.id, '--skill', 'greeter');
  expect([made.code, made.json().status, made.json().held_out]).toEqual([0, 'pending', false]);
  workshop.proposer = () => edits(['', 'Smile.']);
  const useless = await cli('propose', run.id);
  expect([useless.code, useless.json().status]).toEqual([0, 'discarded']);
  workshop.proposer = () => ({ status: 401 });
  const failed = await cli('propose', run.id);
  expect([failed.code, failed.json().status]).toEqual([2, 'failed']);

  const refused = await cli('approve', useless.json().id);
  expect([refused.code, refused.json().status, place.read()]).toEqual([1, 'discarded', TINY_SKILL]);
  expect((await cli('reject', 'no-such-id')).code).toBe(2);

  const approved = await runCli(['approve', made.json().id], { env });
  expect([approved.code, approved.stdout]).toEqual([0, expect.stringContaining('greeter is now v2')]);
  expect(place.read()).toContain('the language asked for');
  expect((await cli('proposals', '--status', 'approved')).json()).toMatchObject([{ id: made.json().id }]);
}, 240_000);
