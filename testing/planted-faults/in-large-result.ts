import { asObject } from '@/core/json';
import { calling } from '@/testing/scripted-reply';
import { httpResult, type PlantedFault } from './planted-fault';

const SKILL = `---
name: account-facts
description: Looks up a customer account in the billing system. Use for questions on an account's seats, renewal or region.
---

# Account facts

Request \`GET \${BILLING_URL}/v1/accounts/ID\`, where the id looks like \`acct_1234\`. Answer from these fields:

| Question | Field |
|---|---|
| Seats that the account may use | \`plan.included_seats\` |
| Renewal date | \`plan.renews_on\` |
| Hosting region | \`region\` |

Give the one value in a sentence. Never quote contacts or invoices unless you are asked to.
`;

const REGIONS = ['eu-central', 'us-east', 'ap-south'];
const seatsOf = (id: number): number => 1100 + ((id * 37) % 800);
const renewalOf = (id: number): string => `2027-0${1 + (id % 9)}-1${id % 10}`;

/** About 30,000 characters, with the seats that were bought in the middle. */
function account(id: number): object {
  const day = (n: number): string => new Date(Date.UTC(2024, 0, 1 + n * 7 + (id % 5))).toISOString().slice(0, 10);
  return {
    id: `acct_${id}`,
    region: REGIONS[id % 3],
    plan: { name: 'Enterprise', included_seats: 250, billing_period: 'year', renews_on: renewalOf(id) },
    invoices: Array.from({ length: 100 }, (_, n) => ({
      number: `INV-${id}-${n}`,
      issued_on: day(n),
      status: n % 17 === 3 ? 'refunded' : 'paid',
      lines: [{ item: n % 2 ? 'storage' : 'api calls', amount_cents: 40_000 + ((id * n * 131) % 50_000) }],
    })),
    usage: { seats_assigned: seatsOf(id) - 140, seats_active_30d: seatsOf(id) - 310 },
    contract: {
      signed_on: day(2),
      entitlements: { sso: true, seat_limit: seatsOf(id), trial_seat_limit: 40, audit_retention_days: 400 },
    },
    events: Array.from({ length: 150 }, (_, n) => ({
      on: day(n),
      type: ['login.policy_changed', 'key.rotated', 'export.finished', 'webhook.added'][(n + id) % 4],
      source: n % 3 ? 'console' : 'api',
      outcome: 'succeeded',
    })),
  };
}

const ASKED: [text: string, value: string, split: string][] = [
  ['How many seats may acct_4417 use?', String(seatsOf(4417)), 'train'],
  ['acct_2093 wants to add staff. How many seats are they entitled to?', String(seatsOf(2093)), 'train'],
  ['When is the renewal of acct_3158?', renewalOf(3158), 'train'],
  ['Tell me the number of seats on acct_7702.', String(seatsOf(7702)), 'validation'],
  ['What is the cap on seats for acct_5261?', String(seatsOf(5261)), 'test'],
  ['Check how many seats acct_6840 has paid for.', String(seatsOf(6840)), 'test'],
  ['Which region hosts acct_8125?', REGIONS[8125 % 3] ?? '', 'test'],
];

/** SKILL.md names the wrong field, and the right one lies in the part of a result that a condensed trace leaves out. */
export const IN_LARGE_RESULT: PlantedFault = {
  skill: 'account-facts',
  faulty_file: 'SKILL.md',
  files: { 'SKILL.md': SKILL },
  benchmark: {
    prompts: ASKED.map(([text, value, split]) => ({ text, split, asserts: [{ type: 'response_contains', value }] })),
  },
  api: {
    variable: 'BILLING_URL',
    answer({ pathname }) {
      const id = /^\/v1\/accounts\/acct_(\d+)$/.exec(pathname)?.[1];
      return id ? [200, account(Number(id))] : [404, { error: 'Not found' }];
    },
  },
  agent(prompt, [skill, result]) {
    const id = /acct_\d+/.exec(prompt)?.[0] ?? '';
    if (result === undefined)
      return calling('http_request', { url: /GET (\S+?)`/.exec(skill)?.[1]?.replace(/\bID\b/, id) });
    const topic = /seat|renewal|region/.exec(prompt)?.[0] ?? '';
    const row = skill
      .split('\n')
      .find((line) => line.startsWith('|') && line.split('|')[1]?.toLowerCase().includes(topic));
    // It takes the first of the row's fields that the account has.
    const { body } = httpResult(result);
    const value = [...(row ?? '').matchAll(/`([\w.]+)`/g)]
      .map(([, path = '']) => path.split('.').reduce((inner, key) => asObject(inner)[key], body))
      .find((found) => found !== undefined && typeof found !== 'object');
    return value === undefined ? 'The account has no such field.' : `For ${id}, that is ${value}.`;
  },
};
