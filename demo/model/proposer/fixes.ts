import { tryParseJson } from '@/core/json';
import { errorMessageOf, nextPageIn, pageParameterFor } from '@/demo/model/agent/http-result';
import { madeFrom, PLACEHOLDER, type Recipe, recipesOf } from '@/demo/model/agent/recipes';
import { isTransient, retriesFor, rulesFor } from '@/demo/model/agent/rules';
import { changeCode, highest, newlineOf, relevanceOf, spellingSimilarity, wholeName, wordsOf } from '@/demo/model/text';
import { type Evidence, type Fix, finalRequests, type Trace } from './evidence';

const HINT = /\b(?:valid|available|expected|accepted|allowed|supported|one of)\b[^:.]*:\s*(.+)|did you mean (.+)/i;

/** Where an error lists the names that the API knows, the skill's name gives way to the nearest of them. */
export function fixNames(evidence: Evidence): Fix | undefined {
  const recipes = recipesOf(evidence.skill);
  const reasons = new Set<string>();
  let { skill } = evidence;
  for (const request of finalRequests(evidence).filter(({ failed }) => failed)) {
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
  const fits = relevanceOf(purpose, names);
  const scores = names.map((name, index) => spellingSimilarity(wrong, name) + (fits[index] ?? 0) / 4);
  return highest(names, scores);
}

export function fixPaging(evidence: Evidence): Fix | undefined {
  const unread = finalRequests(evidence).flatMap(({ body }) => nextPageIn(body) ?? []);
  const field = unread[0]?.field;
  if (field === undefined || rulesFor(evidence.skill, undefined).paging) return undefined;
  const rule = `A list may have more pages. While \`${field}\` is set, repeat the request with \`${pageParameterFor(field)}\` set to it.`;
  return {
    skill: withRule(evidence.skill, rule),
    rationale: `In ${unread.length} of the failing traces the agent answered while \`${field}\` still pointed to another page. The skill never says to read on.`,
  };
}

export function fixRetrying(evidence: Evidence): Fix | undefined {
  const rules = rulesFor(evidence.skill, undefined);
  const abandoned = finalRequests(evidence).filter(
    ({ status }) => isTransient(status) && retriesFor(rules, status) === 0,
  );
  if (abandoned.length === 0) return undefined;
  const statuses = [...new Set(abandoned.map(({ status }) => status))].join(' or ');
  const hinted = abandoned.some((request) => /\w=\w/.test(errorMessageOf(request)));
  const rule = `On HTTP ${statuses}, retry once${hinted ? ', adding any parameter that the error asks for' : ''}.`;
  return {
    skill: withRule(evidence.skill, rule),
    rationale: `In ${abandoned.length} of the failing traces the agent gave up at the first HTTP ${statuses}, which is transient. The skill never says to try again.`,
  };
}

/** Joins the list that the skill ends with, or starts one. */
function withRule(skill: string, rule: string): string {
  const text = skill.trimEnd();
  const newline = newlineOf(skill);
  const bullet = /\n([-*] )[^\n]*(?:\n +[^\n]+)*$/.exec(text)?.[1];
  return `${text}${newline}${bullet ?? `${newline}- `}${rule}${skill.slice(text.length)}`;
}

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

const LARGE_BODY = 1000;

export function overBudget({ failed_assertions }: Trace): boolean {
  return failed_assertions.some((line) => /token|cost/i.test(line));
}

/** Where a large response fed a short answer, `select` keeps the fields that were used. It needs nothing of the API. */
export function fixFetching({ skill: original, traces }: Evidence): Fix | undefined {
  let skill = original;
  const kept = new Set<string>();
  for (const recipe of recipesOf(original).filter(({ select }) => select === undefined)) {
    const seen = traces.flatMap((trace) =>
      trace.requests
        .filter(({ url, failed }) => !failed && madeFrom(recipe, url))
        // A body that no longer parses was cut to fit the request, so it was large too.
        .filter(({ body }) => overBudget(trace) || body.length > LARGE_BODY || tryParseJson(body) === undefined)
        .map(({ body }) => ({ body, reply: trace.reply })),
    );
    const body = seen[0]?.body ?? '';
    const used = fieldsUsed(recipe, body, seen.map(({ reply }) => reply).join('\n'));
    if (used.length === 0 || fieldsIn(body).length <= 2 * used.length + 2) continue;
    skill = skill.replace(recipe.passage, () => withSelect(recipe.passage, selection(body, used), newlineOf(original)));
    for (const field of used) kept.add(`\`${field}\``);
  }
  if (kept.size === 0) return undefined;
  const rationale = `The agent reads whole records, yet its answers use only ${[...kept].join(', ')}. Selecting those keeps the rest out of its context.`;
  return { skill, rationale };
}

function fieldsIn(body: string): string[] {
  return [...new Set([...body.matchAll(/"(\w+)":/g)].map(([, field = '']) => field))];
}

function fieldsUsed({ fields }: Recipe, body: string, replies: string): string[] {
  if (fields.length > 0) return fields;
  const said = wordsOf(replies);
  return fieldsIn(body).filter((field) => [...wordsOf(field)].some((word) => said.has(word)));
}

/** Fields of a list's items are picked from each item, and the way to the next page is kept. */
function selection(body: string, used: string[]): string {
  const pick = (fields: string[]): string[] => fields.map((field) => `${field}: ${field}`);
  const each = `[].{${pick(used).join(', ')}}`;
  if (body.startsWith('[')) return each;
  const [upToList, list] = /^[^[]*"(\w+)":\s*\[/.exec(body) ?? [];
  const besideList = fieldsIn(`${upToList} ${body.slice(body.lastIndexOf(']'))}`);
  if (list === undefined || used.every((field) => besideList.includes(field))) return `{${pick(used).join(', ')}}`;
  return `{${[`${list}: ${list}${each}`, ...pick(besideList.filter((field) => /^next/i.test(field)))].join(', ')}}`;
}

function withSelect(passage: string, expression: string, newline: string): string {
  const sentence = `Set \`select\` to \`${expression}\`.`;
  return passage.endsWith('|') ? `${passage.slice(0, -1)}${sentence} |` : `${passage}${newline}  ${sentence}`;
}
