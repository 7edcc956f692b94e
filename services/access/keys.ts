import { eq, getTableColumns } from 'drizzle-orm';
import type { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { type ApiKey, newKeySchema } from '@/core/access/api-key';
import { hashToken, KEY_PREFIX, newToken } from '@/core/access/token';
import { SkillgaugeError } from '@/core/errors';
import { parseInput } from '@/core/parse-input';
import { isUuid } from '@/core/storage/digest';
import { db } from '@/db/client';
import { apiKeys } from '@/db/schema/api-keys';
import { authorizeAdmin } from './authorize';
import { ensureTeam } from './teams';

const PREFIX_LENGTH = KEY_PREFIX.length + 8;

const { hash: _, ...shown } = getTableColumns(apiKeys);

/** The only time that the key itself can be seen. Creates the team if it is new. */
export async function createKey(actor: Actor, input: z.input<typeof newKeySchema>): Promise<ApiKey & { key: string }> {
  authorizeAdmin(actor, 'create keys');
  const wanted = parseInput(newKeySchema, input);
  const key = KEY_PREFIX + newToken();
  await ensureTeam(wanted.team);
  const [row] = await db()
    .insert(apiKeys)
    .values({ ...wanted, hash: hashToken(key), prefix: key.slice(0, PREFIX_LENGTH) })
    .returning(shown);
  return { key, ...(row as ApiKey) };
}

export async function listKeys(actor: Actor): Promise<ApiKey[]> {
  authorizeAdmin(actor, 'list keys');
  return db().select(shown).from(apiKeys).orderBy(apiKeys.team, apiKeys.created_at);
}

/** Takes the key's id, its prefix or the key itself. */
export async function revokeKey(actor: Actor, which: string): Promise<ApiKey> {
  authorizeAdmin(actor, 'revoke keys');
  const byText = which.length === PREFIX_LENGTH ? eq(apiKeys.prefix, which) : eq(apiKeys.hash, hashToken(which));
  const [row] = await db()
    .delete(apiKeys)
    .where(isUuid(which) ? eq(apiKeys.id, which) : byText)
    .returning(shown);
  if (!row) throw new SkillgaugeError('not_found', 'No key has that id or prefix.');
  return row;
}
