import { codeIn, passagesOf, sentencesOf } from '@/demo/model/text';
import { type Recipe, recipesOf } from './recipes';

/** What a skill says about making a request, apart from the request itself. */
export interface Rules {
  base_url: string;
  headers: Record<string, string>;
  /** The sentence that says to read every page. */
  paging: string | undefined;
  /** The sentences that say to try again. */
  retrying: string[];
}

const FORBIDS =
  /\b(?:never|not|don't|no need to)\s+(?:\w+\s+){0,2}?(?:retry|try|repeat|follow|page|paginate|fetch|read)\b/i;
const PAGES = /\bpaginate\b|\b(?:every|all(?: the)?) pages?\b|\b(?:while|until|follow)\b.*(?:`next|next page)/i;
const RETRIES = /\bretry\b|\btry(?: \w+){0,2} again\b/i;
const TIMES: Record<string, number> = { once: 1, twice: 2, two: 2, three: 3, four: 4, five: 5 };

/** What is said beside another request is taken to be about that request alone. */
export function rulesFor(skill: string, recipe: Recipe | undefined): Rules {
  const others = recipesOf(skill).flatMap(({ passage }) => (passage === recipe?.passage ? [] : [passage]));
  const passages = passagesOf(skill).filter((passage) => !others.includes(passage));
  const orders = passages.flatMap(sentencesOf).filter((sentence) => !FORBIDS.test(sentence));
  const headers = codeIn(skill).flatMap((span) => {
    const [, name, value] = /^([A-Z][\w-]*|\w+(?:-\w+)+): (.+)$/.exec(span) ?? [];
    return name && value ? [[name, value]] : [];
  });
  return {
    base_url: /\$\{?\w*(?:URL|ENDPOINT|HOST)\w*\}?/.exec(skill)?.[0] ?? '',
    headers: Object.fromEntries(headers),
    paging: orders.find((sentence) => PAGES.test(sentence)),
    retrying: orders.filter((sentence) => RETRIES.test(sentence)),
  };
}

export function isTransient(status: number): boolean {
  return status >= 500 || status === 408 || status === 429;
}

/** How often the skill says to try again after this status. A rule that names no status covers the transient ones. */
export function retriesFor({ retrying }: Rules, status: number): number {
  const rule = retrying.find((sentence) => {
    const named = sentence.match(/\b[45](?:\d\d|xx)\b/gi);
    return named?.some((code) => String(status).startsWith(code.replace(/x/gi, ''))) ?? isTransient(status);
  });
  if (rule === undefined) return 0;
  const [, word, count] = /\b(once|twice)\b|\b(\w+) (?:more )?times\b/i.exec(rule) ?? [];
  return TIMES[(word ?? count ?? '').toLowerCase()] ?? (Number(count) || 1);
}
