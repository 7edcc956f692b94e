import { asObject, asText, tryParseJson } from '@/core/json';
import type { Conversation, Step, Turn } from '@/demo/model/conversation';
import { codeIn, passagesOf } from '@/demo/model/text';
import { act } from './act';

const QUOTED_CALL = /^<tool_call>\n(\S+) ?(.*?)\n<\/tool_call>\n<tool_result>\n(.*?)\n<\/tool_result>$/gms;
const QUOTED_SECTION = /<(earlier_conversation|work_so_far|next_step)>.*?<\/\1>/gs;

/** The commands that a skill's numbered steps give, in order. A step that says "same shell" is joined to the next. */
function commandsOf(skill: string): string[] {
  const commands: string[] = [];
  let setup = '';
  for (const passage of passagesOf(skill).filter((each) => /^\d+[.)] /.test(each))) {
    const command = codeIn(passage).find((code) => /[ /]/.test(code));
    if (command === undefined) continue;
    if (/same shell/.test(passage)) setup += `${command} && `;
    else {
      commands.push(setup + command);
      setup = '';
    }
  }
  return commands;
}

/** A command counts as done once a call that worked has run the same program, whatever its options. */
function isDone(command: string, steps: Step[]): boolean {
  const program = command.split(' && ').at(-1)?.split(' -')[0] ?? '';
  return steps.some(
    ({ arguments: given, result }) => asText(given.command)?.includes(program) && !/^Exit code/.test(result),
  );
}

/** An agent's turn in a conversation that is quoted to it: it goes on with the skill's text as that now stands there. */
export function takeNextStep(conversation: Conversation): Turn {
  const [message = ''] = conversation.prompts;
  const work = /<work_so_far>.*<\/work_so_far>/s.exec(message)?.[0] ?? '';
  const quoted = [...work.matchAll(QUOTED_CALL)].map(([, tool = '', given = '', result = '']) => ({
    tool,
    arguments: asObject(tryParseJson(given)),
    result,
  }));
  const steps = [...quoted, ...conversation.steps];
  const skill = steps.findLast(({ tool }) => tool === 'read_skill');
  if (!skill || !conversation.tools.has('bash'))
    return act({ ...conversation, prompts: [message.replace(QUOTED_SECTION, '').trim()], steps });
  const command = commandsOf(skill.result).find((each) => !isDone(each, steps));
  return command ? { tool: 'bash', arguments: { command } } : { text: `Done. ${steps.at(-1)?.result ?? ''}` };
}
