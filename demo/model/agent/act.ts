import type { Conversation, Turn } from '@/demo/model/conversation';
import { highest, relevanceOf } from '@/demo/model/text';
import { followSkill } from './follow-skill';

interface ListedSkill {
  name: string;
  description: string;
}

/** An agent's turn: load the skill that fits the prompt, then do as it says. */
export function act(conversation: Conversation): Turn {
  const { earlier, steps, tools } = conversation;
  const loaded = [...earlier, ...steps].filter(({ tool }) => tool === 'read_skill');
  const name = chooseSkill(conversation) ?? loaded.at(-1)?.arguments.name;
  if (name === undefined) return { text: 'None of my skills covers that, so I cannot look it up.' };
  const skill = loaded.findLast((step) => step.arguments.name === name);
  if (!skill) return { tool: 'read_skill', arguments: { name } };
  if (!tools.has('http_request')) return { text: 'I have no tool to make requests with, so I cannot look that up.' };
  return followSkill(skill.result, conversation);
}

/** Goes by descriptions alone, so that a skill's name never helps it. A lone skill is worth a try, but not for a piece of writing. */
function chooseSkill({ system, tools, prompts }: Conversation): string | undefined {
  if (!tools.has('read_skill')) return undefined;
  const listed = skillsListedIn(system);
  if (listed.length === 1 && !/^(?:Write|Translate) /.test(prompts[0] ?? '')) return listed[0]?.name;
  const descriptions = listed.map(({ description }) => description);
  return highest(listed, relevanceOf(prompts[0] ?? '', descriptions))?.name;
}

function skillsListedIn(text: string): ListedSkill[] {
  const listing = /<available_skills>(.*?)<\/available_skills>/s.exec(text)?.[1] ?? text;
  const entries = [...listing.matchAll(/^- (.+?): (.*)$/gm)];
  return entries.map(([, name = '', description = '']) => ({ name, description }));
}
