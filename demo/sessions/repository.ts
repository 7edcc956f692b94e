// The made-up code and skills on which the sample sessions work.
import type { SampleSkill } from './session-log';

export interface Bug {
  title: string;
  report: string;
  /** The function at fault, and its file without the extension. */
  name: string;
  file: string;
  /** Its line as it is, after a first try, and when it is right. */
  lines: [string, string, string];
  /** What the first try gets wrong. */
  assertion: string;
}

export const BUGS: Bug[] = [
  {
    title: 'Round basket totals to the cent',
    report: 'Basket totals are sometimes a cent off when a voucher is used. Can you find out why and fix it?',
    name: 'basketTotal',
    file: 'src/basket/total',
    lines: ['return net * rate;', 'return Math.floor(net * rate);', 'return Math.round(net * rate);'],
    assertion: 'expected 4498 to be 4499',
  },
  {
    title: 'Count reserved units in stock levels',
    report: 'We sold three tents that were already reserved. Available stock should leave reservations out.',
    name: 'availableUnits',
    file: 'src/stock/available',
    lines: ['return onHand;', 'return onHand - reserved;', 'return Math.max(0, onHand - reserved);'],
    assertion: 'expected -2 to be 0',
  },
  {
    title: 'Accept returns on the thirtieth day',
    report: 'A return on day 30 is refused, though the policy allows it. Please fix the check.',
    name: 'canReturn',
    file: 'src/returns/window',
    lines: ['return days < 30;', 'return days <= 31;', 'return days <= 30;'],
    assertion: 'expected true to be false',
  },
  {
    title: 'Trim tracking numbers before lookup',
    report: 'Pasted tracking numbers often have spaces or lower case, and then find nothing. Make the lookup tolerant.',
    name: 'trackingKey',
    file: 'src/shipments/tracking',
    lines: ['return input;', 'return input.trim();', 'return input.trim().toUpperCase();'],
    assertion: "expected 'trk-1042' to be 'TRK-1042'",
  },
  {
    title: 'Show the last page of the catalogue',
    report: 'The last few products of a category never show up. I suspect the page count.',
    name: 'pageCount',
    file: 'src/catalogue/paging',
    lines: ['return Math.floor(count / size);', 'return Math.round(count / size);', 'return Math.ceil(count / size);'],
    assertion: 'expected 2 to be 3',
  },
  {
    title: 'Give free shipping at exactly 50 euros',
    report: 'An order of exactly 50 euros is charged for shipping. It should be free from 50 up.',
    name: 'shipsFree',
    file: 'src/checkout/shipping',
    lines: ['return cents > 5000;', 'return cents >= 50;', 'return cents >= 5000;'],
    assertion: 'expected true to be false',
  },
  {
    title: 'Sort order history by date',
    report: 'The order history is in a random order. Put the newest first.',
    name: 'compareOrders',
    file: 'src/orders/history',
    lines: ['return 0;', 'return a.placed - b.placed;', 'return b.placed - a.placed;'],
    assertion: "expected 'ORD-1001' to be 'ORD-1017'",
  },
];

/** Version 1 leaves out the step that the script depends on. */
export function seedDatabase(version: 1 | 2): SampleSkill {
  const steps = [
    ...(version === 2 ? ['Load the settings first, in the same shell: `set -a && . ./.env.test`.'] : []),
    'Run `scripts/seed.sh` from this folder. It empties the tables and loads the fixtures.',
    'Report how many products and orders it loaded.',
  ];
  return {
    name: 'seed-database',
    description: 'Fills the local test database with fixtures. Use before trying a change by hand.',
    body: `# Seed the test database\n\n${steps.map((step, at) => `${at + 1}. ${step}\n`).join('')}`,
  };
}

export const SEED_SCRIPT = `#!/bin/bash
set -euo pipefail
cd "$(dirname "$0")"
psql "$SHOP_DB_URL" --quiet --file fixtures.sql
`;

/** It names a branch that the team no longer merges into. */
export const OPEN_PR: SampleSkill = {
  name: 'open-pr',
  description: 'Commits the current change and opens a pull request for it.',
  body: `# Open a pull request

1. Commit the change with a short, imperative subject, and push the branch.
2. Run \`gh pr create --base main --fill\`.
3. Reply with the number of the pull request.
`,
};
