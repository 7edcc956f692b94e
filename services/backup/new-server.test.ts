import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { signInWithLink } from '@/services/access/sign-in';
import { createSignInLink } from '@/services/access/sign-in-links';
import { useTestDatabase } from '@/testing/database';
import { tokenOf } from '@/testing/people';
import { tempFolder } from '@/testing/temp-folder';
import { backUp } from './back-up';
import { restore } from './restore';

useTestDatabase();

test('a server whose owner has only signed in takes a backup without --replace', async () => {
  const { file } = await backUp(LOCAL_ACTOR, join(tempFolder(), 'backup'));
  const link = await createSignInLink(LOCAL_ACTOR, 'http://127.0.0.1');
  expect([await signInWithLink('wrong'), await signInWithLink(tokenOf(link))]).toEqual([null, expect.any(Array)]);
  await expect(restore(LOCAL_ACTOR, file)).resolves.toBeDefined();
});
