import { CronExpressionParser } from 'cron-parser';
import { messageOf, SkillgaugeError } from '@/core/errors';

/** The first moment after `after` at which a five-field cron expression fires in a time zone. */
export function nextFiring(cron: string, timeZone: string, after: Date): Date {
  try {
    // A sixth field would mean seconds, and a paid run every second is a slip.
    if (cron.trim().split(/\s+/).length !== 5)
      throw new Error('it needs five fields, such as "0 6 * * *" for 06:00 daily');
    new Intl.DateTimeFormat('en', { timeZone }).format(after);
    return CronExpressionParser.parse(cron, { tz: timeZone, currentDate: after }).next().toDate();
  } catch (error) {
    throw new SkillgaugeError('invalid', `The schedule "${cron}" cannot be used: ${messageOf(error)}.`);
  }
}
