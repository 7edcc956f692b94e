import { changeCode } from '@/demo/model/text';
import type { Evidence, Fix } from './evidence';

const OPTION = /(--[\w-]+) (\w[\w./-]*)/g;

/** Where people had a command's option changed afterwards, the skill's command takes the value that they wanted. */
export function fixOptions({ skill: original, repairs }: Evidence): Fix | undefined {
  const wanted = new Map(
    repairs.flatMap((repair) => [...repair.matchAll(OPTION)].map(([, name, value]) => [name, value])),
  );
  const reasons = new Set<string>();
  const skill = changeCode(original, (code) =>
    code.replace(OPTION, (option, name: string, value: string) => {
      const right = wanted.get(name) ?? value;
      if (right !== value) reasons.add(`The skill says \`${option}\`, and people then had it changed to \`${right}\`.`);
      return `${name} ${right}`;
    }),
  );
  return reasons.size > 0 ? { skill, rationale: [...reasons].join(' ') } : undefined;
}
