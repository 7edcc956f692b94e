import type { Message, Part } from '@/core/records/capture';

/** Claude Code's tool only acknowledges a load. The skill's body follows as a message that starts like this. */
const BODY_LEAD = 'Base directory for this skill: ';

/** Named one by one, since an app may wrap what its users do type in a tag of its own. */
const CLIENT_TAGS =
  'system-reminder|(?:local-)?command-\\w+|bash-\\w+|task-notification|ide_\\w+|\\w+_instructions|(?:environment|session)_context|turn_aborted|skill';

/** What coding agents put in the user's mouth: reminders, environments, listings and skills. */
const INJECTED = new RegExp(
  `^\\s*(?:$|<(?:${CLIENT_TAGS})>|# AGENTS\\.md instructions|The following skills are available|${BODY_LEAD})`,
);

export const isTyped = (part: Part): boolean => part.type === 'text' && !INJECTED.test(part.text);

function typedText(message: Message | undefined): string {
  const part = message?.role === 'user' ? message.parts.findLast(isTyped) : undefined;
  return part?.type === 'text' ? part.text : '';
}

/** What the user typed, one text a message. */
export function userPrompts(conversation: readonly Message[]): string[] {
  return conversation.map(typedText).filter(Boolean);
}

export function firstPrompt(conversation: readonly Message[]): string {
  return typedText(conversation.find(typedText));
}

export function newestPrompt(conversation: readonly Message[]): string {
  return typedText(conversation.findLast(typedText));
}

/** The body of a skill that Claude Code loaded, if these messages hold it. */
export function injectedBody(conversation: readonly Message[], skill: string): string | null {
  for (const part of conversation.flatMap(({ role, parts }) => (role === 'user' ? parts : []))) {
    if (part.type !== 'text' || !part.text.startsWith(BODY_LEAD)) continue;
    const [lead = ''] = part.text.split('\n', 1);
    if (lead.trim().split(/[/\\]/).findLast(Boolean) === skill) return part.text.slice(lead.length).trimStart();
  }
  return null;
}
