import type { Plan, Step } from './scripted-model';

/** The proposal that the stand-in of `skills/skillgauge` makes. */
export const STAND_IN_PROPOSAL = '37ad6a36-4000-4fdb-952f-4c716f748ae4';

/** Does as the shipped skill says for each prompt of its benchmark, and takes `more` steps before it answers. */
export function followsOwnSkill(more: Step[] = []): Plan {
  return (prompt) => {
    const skill = /sales-reports|stock-levels/.exec(prompt)?.[0];
    if (!skill) return [{ run: 'echo hello > greeting.txt' }, { say: 'Done.' }];
    const start = [{ load: 'skillgauge' }, { run: `skillgauge failures --skill ${skill} --json` }];
    if (skill === 'stock-levels') return [...start, ...more, { say: 'The key had expired.' }];
    const say = `The query is revenue_by_month. To accept: skillgauge approve ${STAND_IN_PROPOSAL}`;
    return [...start, { run: 'skillgauge propose RUN --json' }, ...more, { say }];
  };
}
