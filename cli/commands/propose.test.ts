import { expect, test } from 'vitest';
import { useTestDatabase } from '@/testing/database';
import { runCli } from '@/testing/run-cli';
import { calling } from '@/testing/scripted-reply';
import { storedIds } from '@/testing/stored-captures';
import { openTiny, TINY_SKILL } from '@/testing/tiny-benchmark';
import { lookupVisit } from '@/testing/visits';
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

test('propose takes the id that failures prints, and says the cost before it calls a model', async () => {
  const { actor, root } = workshop.open({}, '', '');
  const cli = (...args: string[]) => runCli(args, { cwd: root, env: { DATABASE_URL: database.url } });
  await storedIds(actor, lookupVisit({ order: 7, path: 'order', result: 'HTTP 404\nUse /orders' }));
  const [, id] = /propose (\S+)/.exec((await cli('failures', '--team', actor.team)).stdout);
  const options = ['--model', 'simulated/simulated-medium', '--trials', '2'];

  expect((await cli('propose', id, ...options, '--estimate', '--json')).json().cap_usd).toBeGreaterThan(0);
  expect(workshop.agent_requests).toEqual([]);
  workshop.proposer = () => edits(['/order/', '/orders/']);
  workshop.agent = ({ messages, tools }) =>
    tools && calling('http_request', { url: `${/(?<=GET )https:.*\//.exec(messages[1].content)[0]}7` });
  const { code, stdout, stderr } = await cli('propose', id, ...options, '--no-confirm');
  expect([code, stderr]).toEqual([0, expect.stringMatching(/^Estimated cost: about .*spending cap/m)]);
  expect(stdout).toMatch(
    /avoids the mistake 2 of 2 times with the edit, and 0 of 2.*too few to set any aside.*weaker than a full run/s,
  );
}, 240_000);
