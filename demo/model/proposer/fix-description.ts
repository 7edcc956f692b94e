import { recipesOf } from '@/demo/model/agent/recipes';
import { wordsOf } from '@/demo/model/text/words';
import type { Evidence, Fix } from './evidence';

/** The value of `description:` with its continuation lines, or else the paragraph under the title. */
const DESCRIPTION = /(?<=^description: *)\S.*(?:\r?\n +.+)*|(?<=^# .+\s+)\S.*/m;

/** Describes the skill by what its own requests are for, so that no prompt's words get into it. */
export function fixDescription({ name, skill, traces }: Evidence): Fix | undefined {
  const failed = traces.filter((trace) => trace.failed);
  const missed = failed.filter(({ loaded }) => !loaded.includes(name));
  const stolen = failed.filter(
    ({ loaded, failed_assertions }) =>
      loaded.includes(name) && failed_assertions.some((line) => /^\W*(?:skill_\w*loaded|route)\b/.test(line)),
  );
  const old = DESCRIPTION.exec(skill)?.[0];
  if (missed.length + stolen.length === 0 || old === undefined) return undefined;

  const known = wordsOf(stolen.length > 0 ? '' : old);
  const uses = recipesOf(skill)
    .map(({ passage }) => occasionIn(passage))
    .filter((use) => [...wordsOf(use)].some((word) => !known.has(word)));
  if (uses.length === 0) return undefined;
  const addition = `Use when asked ${uses.join('; ')}.`;
  const description =
    stolen.length > 0 ? addition : old.replace(/\.?(["']?)\s*$/, (_, quote) => `. ${addition}${quote}`);
  return {
    skill: skill.replace(DESCRIPTION, () => description),
    rationale:
      stolen.length > 0
        ? `In ${stolen.length} of the failing traces this skill was loaded for another skill's question. Its description now names only what its requests answer.`
        : `In ${missed.length} of the failing traces this skill was never loaded. Its description does not name the questions that its requests answer.`,
  };
}

/** "- For a parcel's state, call `GET …`" gives "for a parcel’s state", which is safe in any style of YAML string. */
function occasionIn(passage: string): string {
  const [lead = ''] = passage.split('`');
  return lead
    .replaceAll("'", '’')
    .replace(/[^\p{L}\p{N},’-]+/gu, ' ')
    .replace(/^[\d -]+|,? ?(?:call|use|send|request)? ?$/g, '')
    .replace(/^./, (first) => first.toLowerCase());
}
