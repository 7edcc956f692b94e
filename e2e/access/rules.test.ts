import { expect, test } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { tempFolder } from '@/testing/temp-folder';
import { findEntries } from './find-entries';
import { RULES } from './rules';

const withoutRule = (root: string) => findEntries(root).filter((entry) => !(entry in RULES));

test('every route, page and server action has a rule in e2e/access/rules.ts, and no rule is left over', () => {
  expect(withoutRule(packagePath())).toEqual([]);
  expect(Object.keys(RULES).sort()).toEqual(findEntries(packagePath()).sort());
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
