import { expect, test } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { OPERATIONS } from '@/app/_server/api/operations';
import { tempFolder } from '@/testing/temp-folder';
import { findEntries } from './find-entries';
import { RULES } from './rules';

const withoutRule = (root: string, operations = OPERATIONS) =>
  findEntries(root, operations).filter((entry) => !(entry in RULES));

test('every route, page and server action has a rule in e2e/access/rules.ts, and no rule is left over', () => {
  expect(withoutRule(packagePath())).toEqual([]);
  expect(Object.keys(RULES).sort()).toEqual(findEntries(packagePath(), OPERATIONS).sort());
});

test('a new route, method, page or action is found to lack one', () => {
  const root = tempFolder({
    'app/api/v1/me/route.ts': 'export const GET = read;\nexport { remove as DELETE } from "./remove";',
    'app/api/v1/new/route.ts': 'export async function POST() {}\nexport const dynamic = "auto";',
    'app/(dashboard)/new/page.tsx': 'export default function Page() {}',
    'app/(dashboard)/alerts/actions.ts': "'use server';\nexport async function dismiss() {}\nexport const mute = work;",
  });
  expect(withoutRule(root)).toEqual(['action alerts mute', 'page /new', 'DELETE /api/v1/me', 'POST /api/v1/new']);
});

test("a new entry in the API's table is found to lack one", () => {
  const added = { ...OPERATIONS[0], method: 'delete', path: '/api/v1/runs/{id}' };
  expect(withoutRule(packagePath(), [...OPERATIONS, added])).toEqual(['DELETE /api/v1/runs/[id]']);
});
