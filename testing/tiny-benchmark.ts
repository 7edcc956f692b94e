import { stringify } from 'yaml';
import { calling, type Said } from './scripted-reply';
import { type ChatRequest, edits, type useWorkshop } from './workshop';

export const TINY_SKILL = `---
name: greeter
description: Greets people.
---

# Greeter

Greet in English.
Sign off kindly.
`;

export const TINY_FIX: Said = edits(['Greet in English.', 'Greet in the language asked for.']);

/** Loads the skill, then answers as `reply` says from the skill's text, the prompt and the results of later calls. */
export function agentThat(reply: (skill: string, prompt: string, results: string[]) => Said) {
  return ({ messages }: ChatRequest): Said => {
    const [skill, ...results] = messages.filter(({ role }) => role === 'tool').map(({ content }) => content ?? '');
    if (skill === undefined) return calling('read_skill', { name: 'greeter' });
    return reply(skill, messages.find(({ role }) => role === 'user')?.content ?? '', results);
  };
}

export function greet(skill: string, prompt: string): string {
  const greeting = skill.includes('language asked for') && prompt.includes('French') ? 'Bonjour' : 'Hello';
  return skill.includes('Sign off kindly') ? `${greeting}. Cheers.` : greeting;
}

const promptFor = (text: string, value: string) => ({ text, asserts: [{ type: 'response_contains', value }] });

/** Three prompts, two of which fail until the skill has `TINY_FIX`. */
export function openTiny(workshop: ReturnType<typeof useWorkshop>, settings: object = {}, skill: string = TINY_SKILL) {
  workshop.agent = agentThat(greet);
  workshop.proposer = () => TINY_FIX;
  const benchmark = {
    model: 'simulated/simulated-medium',
    max_retries: 0,
    skills: [{ path: './greeter/SKILL.md', env: ['SHOP_URL'] }],
    prompts: [
      promptFor('Welcome the baker in French', 'Bonjour'),
      promptFor('Welcome the tailor in French', 'Bonjour'),
      promptFor('Welcome the plumber warmly', 'Cheers'),
    ],
    ...settings,
  };
  const files = { 'greeter/SKILL.md': skill, 'benchmark.yaml': stringify(benchmark) };
  return workshop.open(files, 'greeter/SKILL.md', 'benchmark.yaml');
}
