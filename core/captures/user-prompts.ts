import { CLIENT_PROFILES } from '@/core/clients/profiles';
import type { Message, Part } from '@/core/records/capture';

/** Claude Code's tool only acknowledges a load. The skill's body follows as a message that starts like this. */
const BODY_LEAD = 'Base directory for this skill: ';

/** Named one by one, since an app may wrap what its users do type in a tag of its own. */
const CLIENT_TAGS = [
  'system-reminder|(?:local-)?command-\\w+|bash-\\w+|task-notification|teammate-message|user-prompt-submit-hook|ide_\\w+',
  '\\w+_instructions|(?:environment|session)_context|turn_aborted|skill|subagent_notification|user_action',
  'user_shell_command|/?image|hook_context',
].join('|');

const CLIENT_OPENINGS = [
  '# AGENTS\\.md instructions',
  'The following skills are available',
  'Caveat: The messages below were generated',
  '\\[Request interrupted by user',
  '\\[Image(?::| source:)[^\\n]*\\]\\s*$',
  '\\w*Stop hook feedback:',
  'Operation stopped by hook:',
  'Continue from where you left off\\.\\s*$',
  'Tool loaded\\.\\s*$',
  'Message Type: [A-Z_]+\\nTask name: ',
  'Output token limit hit',
  'System: (?:Please continue\\.\\s*$|Potential loop detected)',
  'This is the Gemini CLI\\. We are setting up',
  "Here is (?:a summary of changes in )?the user's editor context",
  '--- (?:Content from referenced \\w+|End of content) ---',
  'Continue if you have next steps(?:$|, or stop and ask for clarification)',
  'Summarize the task tool output above and continue with your task\\.$',
  'The following tool was executed by the user$',
  BODY_LEAD,
].join('|');

/** What coding agents put in the user's mouth: reminders, environments, listings and skills. */
const INJECTED = new RegExp(`^\\s*(?:$|<(?:${CLIENT_TAGS})(?: [^<>\\n]{0,300})?>|${CLIENT_OPENINGS})`);

const COMMAND = /^\s*<command-message>[^<]*<\/command-message>\s*<command-name>(\/[^<]+)<\/command-name>/;
const COMMAND_ARGUMENTS = /<command-args>(.*)<\/command-args>/s;
/** Codex's editor extension lists the open files first. */
const EDITOR_CONTEXT =
  /^\s*# (?:Context from my IDE setup|Files mentioned by the user):.*?## My request for Codex:\s*/s;

/** The summary with which a client replaces a long history. */
export function isSummary(text: string): boolean {
  return CLIENT_PROFILES.some(({ compaction }) => compaction?.test(text));
}

/** What a client asks of its model for itself. */
export function isSideRequest(text: string): boolean {
  return CLIENT_PROFILES.some(({ side_call }) => side_call?.test(text));
}

export const isTyped = (part: Part): boolean =>
  part.type === 'text' && !INJECTED.test(part.text) && !isSummary(part.text);

/** A command for the model, such as `/review 12`, as it was typed. Those that the client runs itself are left out. */
export function typedCommand(text: string): string | null {
  const name = COMMAND.exec(text)?.[1];
  return name ? `${name} ${COMMAND_ARGUMENTS.exec(text)?.[1] ?? ''}`.trim() : null;
}

export function withoutEditorContext(text: string): string {
  return text.replace(EDITOR_CONTEXT, '');
}

function typedText(message: Message | undefined): string {
  const part = message?.role === 'user' ? message.parts.findLast(isTyped) : undefined;
  return part?.type === 'text' ? withoutEditorContext(part.text) : '';
}

/** The messages from the person's newest on. */
export function latestTurn(conversation: readonly Message[]): readonly Message[] {
  const isCommand = (part: Part): boolean => part.type === 'text' && COMMAND.test(part.text);
  const start = conversation.findLastIndex(
    ({ role, parts }) => role === 'user' && parts.some((part) => isTyped(part) || isCommand(part)),
  );
  return conversation.slice(Math.max(0, start));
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
