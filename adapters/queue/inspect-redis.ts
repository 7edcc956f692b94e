import { Redis } from 'ioredis';
import { messageOf, SkillgaugeError } from '@/core/errors';

const ANSWER_WITHIN_MS = 5000;

/** Through INFO, since hosted servers often forbid CONFIG. */
export async function inspectRedis(url: string): Promise<{ version?: string; eviction_policy?: string }> {
  if (!/^rediss?:\/\//.test(url)) throw new SkillgaugeError('invalid', 'REDIS_URL must look like redis://host:6379.');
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
    throw new SkillgaugeError('unavailable', `Cannot connect to the Redis in REDIS_URL: ${messageOf(reason ?? error)}`);
  } finally {
    redis.disconnect();
  }
}
