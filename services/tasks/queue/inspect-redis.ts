import { cannotConnect, connectRedis } from './connect-redis';

const ANSWER_WITHIN_MS = 5000;

/** Through INFO, since hosted servers often forbid CONFIG. */
export async function inspectRedis(url: string): Promise<{ version?: string; eviction_policy?: string }> {
  const options = { commandTimeout: ANSWER_WITHIN_MS, retryStrategy: () => null };
  const redis = await connectRedis(url, ANSWER_WITHIN_MS, options);
  try {
    const info = await redis.info();
    return {
      version: /^redis_version:(\S+)/m.exec(info)?.[1],
      eviction_policy: /^maxmemory_policy:(\S+)/m.exec(info)?.[1],
    };
  } catch (error) {
    throw cannotConnect(error);
  } finally {
    redis.disconnect();
  }
}
