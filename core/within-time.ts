import { SkillgaugeError } from './errors';

/** Gives up waiting for something that has fallen silent. The work itself goes on. */
export function withinTime<Value>(work: Promise<Value>, ms: number, subject: string): Promise<Value> {
  return new Promise((resolve, reject) => {
    const silent = (): void => reject(new SkillgaugeError('unavailable', `${subject} does not answer.`));
    const timer = setTimeout(silent, ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
