import { Redis } from 'ioredis';
import { cannotConnect, checkRedisUrl } from './redis-errors';

const ANSWER_WITHIN_MS = 5000;

/** Through INFO, since hosted servers often forbid CONFIG. */
export async function inspectRedis(url: string): Promise<{ version?: string; eviction_policy?: string }> {
  checkRedisUrl(url);
  const patience = { connectTimeout: ANSWER_WITHIN_MS, commandTimeout: ANSWER_WITHIN_MS };
  const redis = new Redis(url, { ...patience, retryStrategy: () => null });
  let reason: unknown;
  redis.on('error', (error) => {
    reason ??= error;
  });
  try {
    const info = await redis.info();
    return {
      version: /^redis_version:(\S+)/m.exec(info)?.[1],
      eviction_policy: /^maxmemory_policy:(\S+)/m.exec(info)?.[1],
    };
  } catch (error) {
    throw cannotConnect(reason ?? error);
  } finally {
    redis.disconnect();
  }
}
