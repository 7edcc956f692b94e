import { assistant, callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { importRecords } from './capture-samples';
import { expect, testWithServer } from './fixtures';
import { consoleErrors, expectAccessible, visit } from './page-checks';

const test = testWithServer();

const at = (seconds: number) => new Date(Date.UTC(2024, 2, 1, 0, 0, seconds)).toISOString();

const REFUSAL =
  "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was a file edit, the new_string was NOT written to the file). To tell you how to proceed, the user said:\nKeep the ledger";
const audit = [
  user('<system-reminder>Mind the time.</system-reminder>'),
  user(
    '<command-message>audit</command-message>\n<command-name>/audit</command-name>\n<command-args>tills</command-args>',
  ),
  user('Go through everything, step by step.'),
  callsTool('call_of_the_task', 'Task', { prompt: 'Count the coins' }),
  toolResult('call_of_the_task', 'Seven'),
  assistant('The tills are right.'),
  user('Tidy up'),
  callsTool('call_to_remove', 'remove', { path: 'ledger' }),
  toolResult('call_to_remove', REFUSAL),
  assistant('I kept it.'),
];
const labels = { session: 'audit-7f3a', user: 'cashier', project: 'shop' };
const callAt = (index: number, seconds: number) =>
  chatRecord({ ...labels, timestamp: at(seconds), history: audit.slice(0, index), reply: audit[index] });

/** One turn of 2,000 calls, each of which names its number. */
const long = Array.from({ length: 2000 }, (_, n) =>
  chatRecord({
    session: 'long-91bc',
    timestamp: at(10_000 + n),
    history:
      n === 0
        ? [user('Walk the shelves')]
        : [callsTool(`call_number_${n - 1}`, 'look'), toolResult(`call_number_${n - 1}`, `Shelf ${n}`)],
    reply: callsTool(`call_number_${n}`, 'look', { shelf: n + 1 }),
  }),
);

test.beforeAll(({ server }) =>
  importRecords(server, [
    ...[callAt(3, 0), callAt(5, 20), callAt(7, 3620), callAt(9, 3630)],
    chatRecord({
      ...labels,
      agent: 'counter',
      timestamp: at(5),
      history: [user('Count the coins')],
      reply: assistant('Seven coins.'),
    }),
    ...long,
    chatRecord({ session: 'trial', run: 'nightly', prompt: 'greeting', reply: assistant('Good evening') }),
  ]),
);

test('the list is filtered, sorted and searched from its URL', async ({ page }) => {
  const errors = consoleErrors(page);
  const rows = page.getByRole('table', { name: 'Sessions' }).locator('tbody tr');
  await visit(page, '/');
  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Sessions' }).click();
  await expect(rows).toHaveText([/Walk the shelves/, /\/audit tills.*cashier · shop.*Declined/]);
  await expectAccessible(page);

  await page.getByLabel('Order').selectOption('turns');
  await expect(rows).toHaveText([/audit/, /Walk/]);
  await page.getByRole('button', { name: 'Declined (1)' }).click();
  await expect(rows).toHaveText([/audit/]);
  await page.getByRole('searchbox').fill('long-9');
  await page.getByRole('link', { name: 'Clear filters' }).click();
  await expect(rows).toHaveCount(2);
  await page.getByRole('searchbox').fill('long-9');
  await expect(rows).toHaveText([/Walk/]);
  expect(errors).toEqual([]);

  await visit(page, '/sessions?signal=angry');
  await expect(page.getByText('These filters cannot be applied')).toBeVisible();
});

test("a session reads as turns, in which only the person's words are theirs", async ({ page }) => {
  const errors = consoleErrors(page);
  const turns = page.getByRole('list', { name: 'Turns' });
  await visit(page, '/captures/session?session=audit-7f3a');
  await expect(turns.getByRole('blockquote')).toHaveText(['/audit tills', 'Tidy up']);
  await expect(turns).toContainText(
    /The tills are right\.Idle for 1 h 0 min.*refused remove: “Keep the ledger”AnswerI kept it\./,
  );
  await expect(turns).not.toContainText(/Mind the time|Count the coins|Failed/);

  await turns.getByRole('button', { name: '3 model calls, 1 tool call, 1 sub-agent' }).click();
  await expect(turns.getByRole('button', { name: /^Added by the client.*Mind the time/ })).toBeVisible();
  await turns.getByRole('button', { name: /^Sub-agent Brief: Count the coins/ }).click();
  await expect(turns).toContainText(/Task.*Sub-agent.*Seven coins\./);
  await expect(turns.getByRole('blockquote')).toHaveCount(2);
  await expect(turns.getByText('The tills are right.')).toHaveCount(1);
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Where it went' }).click();
  await expect(page).toHaveURL(/context\/session\?session=audit-7f3a/);
  expect(errors).toEqual([]);
});

test('a turn of 2,000 calls opens a page at a time', async ({ page }) => {
  const calls = page.getByRole('list', { name: 'Calls' }).getByRole('listitem');
  await visit(page, '/sessions/view?session=long-91bc');
  await expect(calls).toHaveCount(0);
  await page.getByRole('button', { name: '2,000 model calls' }).click();
  await expect(calls).toHaveCount(50);
  await page.getByRole('button', { name: 'Show 50 of 1,950 later calls' }).click();
  await expect(calls).toHaveCount(100);
  await expect(calls.last()).toContainText('"shelf":100');
});

test("a trial's session shows its calls", async ({ page }) => {
  await visit(page, '/captures/session?session=trial');
  await expect(page.getByRole('list', { name: 'Calls' })).toContainText('HelloGood evening');
});
