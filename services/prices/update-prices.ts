import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { REMOTE_DATA_JSON_URL } from '@pydantic/genai-prices';
import type { Bytes } from '@/adapters/files/byte-stream';
import { outboundFetch } from '@/adapters/outbound';
import type { Actor } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import { messageOf, SkillgaugeError } from '@/core/errors';
import { readPriceTable } from '@/core/prices/read-price-table';
import { db } from '@/db/client';
import { priceTables } from '@/db/schema/prices';
import { recordAudit } from '@/services/audit/record-audit';
import { authorizeAdmin } from '@/services/authorize';
import { priceUnpriced } from '@/services/captures/pricing/reprice';

const LARGEST_MB = 20;
const FETCH_WITHIN_MS = 60_000;

export interface PriceUpdate {
  source: string;
  providers: number;
  models: number;
  /** How many unpriced captures have a cost now. */
  repriced: number;
}

const isUrl = (source: string): boolean => /^https?:\/\//i.test(source) && URL.canParse(source);

/** Without the parts that may hold a secret. */
function nameOf(source: string): string {
  if (!isUrl(source)) return basename(source);
  const { origin, pathname } = new URL(source);
  return origin + pathname;
}

async function open(source: string): Promise<Bytes> {
  if (!isUrl(source)) return createReadStream(source);
  if (new URL(source).password || new URL(source).username) throw new Error('a URL cannot have a user or a password');
  const response = await outboundFetch(source, { signal: AbortSignal.timeout(FETCH_WITHIN_MS) });
  if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
  return response.body as unknown as Bytes;
}

async function readJson(source: string): Promise<unknown> {
  try {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of await open(source)) {
      size += chunk.length;
      if (size > LARGEST_MB * 2 ** 20) throw new Error(`it is over the limit of ${LARGEST_MB} MB`);
      chunks.push(chunk);
    }
    return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
  } catch (error) {
    const reason = messageOf((error as Error).cause ?? error);
    throw new SkillgaugeError('invalid', `The prices in ${nameOf(source)} cannot be read: ${reason}`);
  }
}

/**
 * Stores the price table at a URL or in a file, in place of the one stored before, and prices what was unpriced. It is
 * for the command line alone, since it reads whatever it is pointed at.
 */
export async function updatePrices(actor: Actor, from: string = REMOTE_DATA_JSON_URL): Promise<PriceUpdate> {
  authorizeAdmin(actor, 'change prices');
  const source = nameOf(from);
  const providers = readPriceTable(await readJson(from), source);
  const detail = { providers: providers.length, models: sum(providers.map(({ models }) => models.length)) };
  await db().transaction(async (tx) => {
    await tx.delete(priceTables);
    await tx.insert(priceTables).values({ updated_at: new Date(), updated_by: actor.name, source, providers });
    await recordAudit(actor, { action: 'price.update', team: null, target: source, detail }, tx);
  });
  return { source, ...detail, repriced: await priceUnpriced() };
}

/** Goes back to the built-in table. Captures keep the cost that they have. */
export async function resetPrices(actor: Actor): Promise<{ removed: boolean }> {
  authorizeAdmin(actor, 'change prices');
  return db().transaction(async (tx) => {
    const [stored] = await tx.delete(priceTables).returning({ source: priceTables.source });
    if (stored) await recordAudit(actor, { action: 'price.reset', team: null, target: stored.source }, tx);
    return { removed: stored !== undefined };
  });
}
