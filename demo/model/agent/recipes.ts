import { escapeRegExp } from '@/core/text';
import { codeIn, passagesOf, withoutCode } from '@/demo/model/text';

/** A passage of a skill that says which request answers which kind of question. */
export interface Recipe {
  /** Exactly as the skill has it. */
  passage: string;
  /** The passage's plain words, which say what the request is for. */
  purpose: string;
  method: string;
  /** A path or a URL, with `{placeholders}`. */
  target: string;
  body: string | undefined;
  /** A JMESPath expression for `http_request`. */
  select: string | undefined;
  /** The fields that the passage says to report. */
  fields: string[];
}

const REQUEST = /^(?:(GET|HEAD|POST|PUT|PATCH|DELETE) )?((?:\$\{?\w+\}?|https?:\/\/[^/\s]+)?\/\S*|\$\{?\w+\}?)$/;
/** `{name}`, but not `${NAME}`. */
export const PLACEHOLDER = /(?<!\$)\{(\w+)\}/g;

export function recipesOf(skill: string): Recipe[] {
  return passagesOf(skill).flatMap((passage) => {
    const code = codeIn(passage);
    // A variable on its own is the base URL being introduced, unless a method stands before it.
    const request = code.map((span) => REQUEST.exec(span)).find((match) => match?.[1] || match?.[2]?.includes('/'));
    if (!request) return [];
    const [, method = 'GET', path = ''] = request;
    // A rule that names the bare path of other requests is about them, and no request of its own.
    if (skill.includes(`${path}?`) && !/\b(?:call|send|use)\b/i.test(withoutCode(passage))) return [];
    const parameters = code.filter((span) => /^\w+=\S+$/.test(span));
    const select = /`select`[^`]*`([^`]+)`/.exec(passage)?.[1];
    const reported = /\b(?:report|answer with|give|show)\b(.*?)(?:\.\s|$)/is.exec(passage.split(path)[1] ?? '')?.[1];
    return {
      passage,
      purpose: withoutCode(passage),
      method,
      target: parameters.reduce((target, pair) => withParameter(target, pair), path),
      body: method === 'GET' ? undefined : code.find((span) => span.startsWith('{"')),
      select,
      fields: codeIn(reported ?? '').filter((span) => /^\w+$/.test(span)),
    };
  });
}

/** Sets `name=value` in a URL that may still hold variables, which the URL class would escape. */
export function withParameter(url: string, pair: string): string {
  const [path, query] = url.split('?');
  const name = pair.slice(0, pair.indexOf('=') + 1);
  const kept = query?.split('&').filter((other) => !other.startsWith(name)) ?? [];
  return `${path}?${[...kept, pair].join('&')}`;
}

/** Whether a URL could have been made from this recipe. */
export function madeFrom(recipe: Recipe, url: string): boolean {
  const fixedParts = recipe.target.split(/(?<!\$)\{\w+\}/).map(escapeRegExp);
  return new RegExp(`${fixedParts.join('[^/?&]+')}(?:$|[?&])`).test(url);
}
