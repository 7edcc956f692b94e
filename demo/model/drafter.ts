import { asObject, asText, tryParseJson } from '@/core/json';
import { parseSkill } from '@/core/skills/parse-skill';
import { valueFor } from './agent/parameters';
import { PLACEHOLDER, type Recipe, recipesOf } from './agent/recipes';
import type { Conversation, Turn } from './conversation';

const OFF_TOPIC = ['Write a limerick on autumn rain.', 'Translate "thunderstorm" into Finnish.'];

/** Asks what the recipe is for, and has a mock answer with values that could not be guessed. */
function taskFor({ purpose, target, fields }: Recipe, skill: string): { text: string }[] {
  const subject = /(?:For|To) (.+?),\s+(?:call|send)/s.exec(purpose)?.[1]?.replace(/\s+/g, ' ');
  if (subject === undefined || fields.length === 0) return [];
  const values: string[] = [];
  const url = target.replace(PLACEHOLDER, (_, name: string) => {
    values.push(valueFor(name, skill, skill) ?? '1');
    return encodeURIComponent(values.at(-1) ?? '');
  });
  const answers = fields.map((field) => [field, `sample ${field.replaceAll('_', ' ')}`]);
  const task = {
    id: subject.split(' ').slice(0, 6).join(' '),
    text: `Look this up${values.length > 0 ? ` for ${values.join(' and ')}` : ''}: ${subject}.`,
    mocks: [{ tool: 'http_request', contains: url.split('?')[0], result: JSON.stringify(Object.fromEntries(answers)) }],
    asserts: answers.map(([, value]) => ({ type: 'response_contains', value })),
  };
  return [task];
}

/** A task for each request that a skill describes. What should load the skill comes from real uses, or its description. */
export function writeTests({ prompts }: Conversation): Turn {
  const lines = (prompts.at(-1) ?? '').split('\n').map((line) => asObject(tryParseJson(line)));
  const skill = asText(lines.find(({ file }) => file === 'SKILL.md')?.text) ?? '';
  const asked = lines.flatMap(({ request }) => asText(request) ?? []).slice(0, 3);
  const fitting = asked.length > 0 ? asked : [`I need help with this: ${parseSkill(skill, 'skill').description}`];
  const requests = [
    ...fitting.map((text) => ({ text, should_load: true })),
    ...OFF_TOPIC.map((text) => ({ text, should_load: false })),
  ];
  const tasks = recipesOf(skill).flatMap((recipe) => taskFor(recipe, skill));
  return { tool: 'write_tests', arguments: { tasks, requests } };
}
