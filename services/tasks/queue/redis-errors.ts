import { messageOf, SkillgaugeError } from '@/core/errors';

export function checkRedisUrl(url: string): void {
  if (!/^rediss?:\/\//.test(url)) throw new SkillgaugeError('invalid', 'REDIS_URL must look like redis://host:6379.');
}

export function cannotConnect(reason: unknown): SkillgaugeError {
  return new SkillgaugeError('unavailable', `Cannot connect to the Redis in REDIS_URL: ${messageOf(reason)}`);
}
