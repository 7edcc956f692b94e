import { errorMessageOf } from '@/demo/model/agent/http-result';
import { madeFrom, PLACEHOLDER, type Recipe, recipesOf } from '@/demo/model/agent/recipes';
import { rulesFor } from '@/demo/model/agent/rules';
import { changeCode } from '@/demo/model/text/prose';
import { fitsOf, highest, likeness, wholeName } from '@/demo/model/text/words';
import { deadEnds, type Evidence, type Fix } from './evidence';

const HINT = /\b(?:valid|available|expected|accepted|allowed|supported|one of)\b[^:.]*:\s*(.+)|did you mean (.+)/i;

/** Where an error lists the names that the API knows, the skill's name gives way to the nearest of them. */
export function fixNames(evidence: Evidence): Fix | undefined {
  const recipes = recipesOf(evidence.skill);
  const reasons = new Set<string>();
  let { skill } = evidence;
  for (const request of deadEnds(evidence).filter(({ failed }) => failed)) {
    const message = errorMessageOf(request);
    const hint = HINT.exec(message);
    const recipe = recipes.find((candidate) => madeFrom(candidate, request.url));
    if (!hint || !recipe) continue;
    const valid = (hint[1] ?? hint[2] ?? '').match(/[\w/][\w/{}-]*/g) ?? [];
    const [wrong, right] = correction(message.slice(0, hint.index), valid, recipe, evidence.skill) ?? [];
    if (wrong === undefined || right === undefined) continue;
    const changed = changeCode(skill, (code) => code.replace(wholeName(wrong, 'g'), () => right));
    if (changed === skill) continue;
    skill = changed;
    reasons.add(
      `The API refuses \`${wrong}\` with HTTP ${request.status}; of the names that it lists, \`${right}\` fits.`,
    );
  }
  return reasons.size > 0 ? { skill, rationale: [...reasons].join(' ') } : undefined;
}

function correction(complaint: string, valid: string[], recipe: Recipe, skill: string): string[] | undefined {
  if (valid.every((name) => name.startsWith('/'))) return correctPath(valid, recipe);
  const quoted = /['"`]([\w-]+)['"`]/.exec(complaint)?.[1];
  // A quoted name that the request's template lacks came from the user, and no edit would help.
  if (quoted !== undefined && !wholeName(quoted).test(`${recipe.target} ${recipe.body ?? ''}`)) return undefined;
  const wrong = quoted ?? nearest(valid.join(' '), Object.keys(rulesFor(skill, recipe).headers), '');
  const right = wrong && nearest(wrong, valid, recipe.purpose);
  return wrong && right ? [wrong, right] : undefined;
}

/** The API's path takes over the skill's own placeholders, which the rest of the skill explains. */
function correctPath(valid: string[], { target, purpose }: Recipe): string[] | undefined {
  const wrong = /\/[^?]*/.exec(target.replace(/^https?:\/\//, ''))?.[0] ?? '';
  const placeholders = wrong.match(PLACEHOLDER) ?? [];
  const alike = valid.filter((path) => (path.match(PLACEHOLDER) ?? []).length === placeholders.length);
  const right = nearest(wrong, alike, purpose);
  return right ? [wrong, right.replace(PLACEHOLDER, (theirs) => placeholders.shift() ?? theirs)] : undefined;
}

/** Spelling counts most; what the request is for settles it between names that look nothing alike. */
function nearest(wrong: string, names: string[], purpose: string): string | undefined {
  const fits = fitsOf(purpose, names);
  return highest(
    names,
    names.map((name, index) => likeness(wrong, name) + (fits[index] ?? 0) / 4),
  );
}
