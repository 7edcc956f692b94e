import { isSkillgaugeError, type SkillgaugeError } from '@/core/errors';

/** The key was checked and found wanting, as opposed to a check that could not be made. */
export function isKeyRefusal(error: unknown): error is SkillgaugeError {
  return isSkillgaugeError(error) && (error.code === 'unauthenticated' || error.code === 'forbidden');
}
