import { tryParseJson } from '@/core/json';
import { madeFrom, type Recipe, recipesOf } from '@/demo/model/agent/recipes';
import { newlineOf } from '@/demo/model/text/prose';
import { wordsOf } from '@/demo/model/text/words';
import type { Evidence, Fix, Trace } from './evidence';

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
