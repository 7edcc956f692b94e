import { Redis, type RedisOptions } from 'ioredis';
import { messageOf, SkillgaugeError } from '@/core/errors';
import { withinTime } from '@/core/within-time';

export function cannotConnect(reason: unknown): SkillgaugeError {
  return new SkillgaugeError('unavailable', `Cannot connect to the Redis in REDIS_URL: ${messageOf(reason)}`);
}

export async function connectRedis(url: string, withinMs: number, options: RedisOptions): Promise<Redis> {
  if (!/^rediss?:\/\//.test(url)) throw new SkillgaugeError('invalid', 'REDIS_URL must look like redis://host:6379.');
  const redis = new Redis(url, { ...options, lazyConnect: true });
  // The rejection says only that the connection is closed.
  let reason: unknown;
  redis.on('error', (error) => {
    reason ??= error;
  });
  await withinTime(redis.connect(), withinMs, 'It').catch((error: unknown) => {
    redis.disconnect();
    throw cannotConnect(reason ?? error);
  });
  return redis;
}
