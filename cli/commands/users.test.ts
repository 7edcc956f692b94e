import { expect, test } from 'vitest';
import { acceptInvitation } from '@/services/people/accept-invitation';
import { useTestDatabase } from '@/testing/database';
import { PASSWORD, tokenOf } from '@/testing/people';
import { runCli } from '@/testing/run-cli';

const database = useTestDatabase();
const cli = (line: string) =>
  runCli(line.split(' '), { env: { DATABASE_URL: database.url, SKILLGAUGE_URL: 'https://gauge.example' } });

test('a person is invited, given a role, listed and removed, and the audit log has it all', async () => {
  const link = (await cli('users invite a@example.com --team shop --team web --role viewer --json')).json();
  expect(link.url).toMatch(/^https:\/\/gauge\.example\/join\?token=/);
  await acceptInvitation(tokenOf(link), { name: 'Newcomer', password: PASSWORD }, new Headers());

  expect((await cli('users role A@example.com web none --json')).json().teams).toEqual([
    { team: 'shop', role: 'viewer' },
  ]);
  expect((await cli('users list')).stdout).toMatch(/Newcomer +a@example\.com +viewer of shop/);
  expect((await cli('users remove a@example.com')).code).toBe(0);
  const again = await cli('users remove a@example.com --json');
  expect([again.code, again.json().error.code]).toEqual([2, 'not_found']);

  const { items } = (await cli('audit --team shop --json')).json();
  expect(items).toMatchObject([
    { action: 'user.remove' },
    { action: 'invitation.accept' },
    { action: 'invitation.create' },
  ]);
});
