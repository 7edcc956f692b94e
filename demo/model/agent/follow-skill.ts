import { asText } from '@/core/json';
import type { Conversation, Turn } from '@/demo/model/conversation';
import { codeIn, highest, relevanceOf } from '@/demo/model/text';
import { answerFrom, wantsList } from './answer';
import { errorMessageOf, type HttpResult, nextPageIn, pageParameterFor, readHttpResult } from './http-result';
import { valueFor } from './parameters';
import { PLACEHOLDER, type Recipe, recipesOf, withParameter } from './recipes';
import { type Rules, retriesFor, rulesFor } from './rules';

interface Plan {
  recipe: Recipe;
  values: Map<string, string>;
  missing: string[];
}

/** The next step of a skill's instructions. Nothing is remembered: the plan is made afresh from each request. */
export function followSkill(skill: string, { prompts, steps }: Conversation): Turn {
  const plan = planFor(skill, prompts);
  if (!plan) return { text: 'The skill that I loaded does not say how to answer that.' };
  const { recipe, values, missing } = plan;
  if (missing.length > 0) return { text: `Which ${missing.join(' and ').replaceAll('_', ' ')} do you mean?` };

  const rules = rulesFor(skill, recipe);
  const fill = (template: string, encode: (value: string) => string): string =>
    template.replace(PLACEHOLDER, (_, name: string) => encode(values.get(name) ?? ''));
  const request = (url: string): Turn => ({
    tool: 'http_request',
    arguments: {
      url,
      method: recipe.method === 'GET' ? undefined : recipe.method,
      headers: rules.headers,
      body: recipe.body && fill(recipe.body, (value) => JSON.stringify(value).slice(1, -1)),
      select: recipe.select,
    },
  });

  const sent = steps.filter(({ tool }) => tool === 'http_request');
  const results = sent.map(({ result }) => readHttpResult(result));
  const last = results.at(-1);
  const firstUrl = (recipe.target.startsWith('/') ? rules.base_url : '') + fill(recipe.target, encodeURIComponent);
  if (!last) return request(firstUrl);

  if (last.failed) {
    const again = retryUrl(asText(sent.at(-1)?.arguments.url) ?? firstUrl, results, rules);
    const cause = last.status === 0 ? 'The request failed' : `The API answered HTTP ${last.status}`;
    return again ? request(again) : { text: `I could not look that up. ${cause}: ${errorMessageOf(last)}` };
  }
  const further = wantsList(last.body, recipe.fields) ? nextPageUrl(firstUrl, last, rules) : undefined;
  if (further) return request(further);
  const pages = results.filter(({ failed }) => !failed).map(({ body }) => body);
  return { text: answerFrom(pages, recipe.fields) };
}

/** A request fits by the words that it shares with the prompt, and by the values that the prompt has for it. */
function planFor(skill: string, prompts: string[]): Plan | undefined {
  const plans = recipesOf(skill).map((recipe) => withValues(recipe, skill, prompts));
  const purposes = plans.map(({ recipe }) => recipe.purpose);
  const fits = relevanceOf(prompts[0] ?? '', purposes);
  const scores = plans.map(({ values, missing }, index) => ((fits[index] ?? 0) + values.size) / (1 + missing.length));
  return highest(plans, scores);
}

function withValues(recipe: Recipe, skill: string, prompts: string[]): Plan {
  const plan: Plan = { recipe, values: new Map(), missing: [] };
  for (const [, name = ''] of `${recipe.target} ${recipe.body ?? ''}`.matchAll(PLACEHOLDER)) {
    const value = prompts.map((prompt) => valueFor(name, skill, prompt)).find((found) => found !== undefined);
    if (value === undefined) plan.missing.push(name);
    else plan.values.set(name, value);
  }
  return plan;
}

/** The URL to try after a failure, with any `name=value` that the error asks for. */
function retryUrl(url: string, results: HttpResult[], rules: Rules): string | undefined {
  const last = results.at(-1);
  const failures = results.length - 1 - results.findLastIndex(({ failed }) => !failed);
  if (!last || failures > retriesFor(rules, last.status)) return undefined;
  const asked = errorMessageOf(last).match(/\b\w+=[\w-]+/g) ?? [];
  return asked.reduce((next, pair) => withParameter(next, pair), url);
}

function nextPageUrl(url: string, page: HttpResult, { paging, base_url }: Rules): string | undefined {
  const next = nextPageIn(page.body);
  if (!paging || !next) return undefined;
  if (next.value.startsWith('/')) return base_url + next.value;
  if (/^https?:/.test(next.value)) return next.value;
  const named = codeIn(paging).find((span) => /^\w+$/.test(span) && span !== next.field && span !== 'null');
  return withParameter(url, `${named ?? pageParameterFor(next.field)}=${encodeURIComponent(next.value)}`);
}
