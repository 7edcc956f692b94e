import { SkillgaugeError } from '@/core/errors';

/** A flawed or earlier text of an example skill, kept as changes to the correct one in skills/. */
export interface Variant {
  skill: string;
  /** What sets it apart, in a sentence. */
  note: string;
  changes: { find: string | RegExp; replace: string }[];
}

export function variantText(correct: string, { skill, changes }: Variant): string {
  return changes.reduce((text, { find, replace }) => {
    const changed = text.replace(find, () => replace);
    if (changed === text) throw new SkillgaugeError('invalid', `skills/${skill}/SKILL.md no longer holds ${find}.`);
    return changed;
  }, correct);
}

export const WITHOUT_PAGING = { find: /- Lists come a page at a time.*\r?\n/, replace: '' };
export const WITHOUT_FIELDS = { find: /[?&]fields=[\w,]+/g, replace: '' };
