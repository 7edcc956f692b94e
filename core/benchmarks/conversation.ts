import { z } from 'zod';

export const entrySchema = z
  .strictObject({
    user: z.string().optional().describe('What the user said'),
    assistant: z.string().optional().describe('What the agent said'),
    tool: z.string().min(1).optional().describe('A tool that the agent called'),
    arguments: z.string().optional().describe("The tool's arguments, as text"),
    result: z.string().optional().describe("The tool's result"),
  })
  .refine(
    ({ user, assistant, tool }) => [user, assistant, tool].filter((text) => text !== undefined).length === 1,
    'give exactly one of "user", "assistant" and "tool"',
  )
  .refine(
    (entry) => entry.tool !== undefined || (entry.arguments ?? entry.result) === undefined,
    'only a "tool" has "arguments" and a "result"',
  );

/** Something that was said or done before a trial begins. */
export type Entry = z.infer<typeof entrySchema>;

interface Conversation {
  turns: string[];
  history?: Entry[];
  progress?: Entry[];
}

function tagged(tag: string, text: string): string {
  return `<${tag}>\n${text}\n</${tag}>`;
}

function entryText({ user, assistant, tool, arguments: given = '', result = '' }: Entry): string {
  if (tool === undefined) return user === undefined ? tagged('assistant', assistant ?? '') : tagged('user', user);
  return `${tagged('tool_call', `${tool} ${given}`.trim())}\n${tagged('tool_result', result)}`;
}

function section(tag: string, lead: string, entries: Entry[] = []): string {
  return entries.length === 0 ? '' : tagged(tag, [lead, ...entries.map(entryText)].join('\n'));
}

/**
 * The messages that an agent is sent. What came before is quoted in the first of them, since that is the one way that
 * every agent takes it, and it costs no model call.
 */
export function messagesOf({ turns: [first = '', ...later], history, progress }: Conversation): string[] {
  const before = section('earlier_conversation', 'This was said before the current message.', history);
  const done = section(
    'work_so_far',
    'You have already begun on the current message, and done this. Go on from there.',
    progress,
  );
  // The message comes last, where a shortened copy keeps it. But a client takes a command, such as
  // `/review`, only at the very start.
  const parts = first.startsWith('/') ? [first, before, done] : [before, done, first];
  return [parts.filter(Boolean).join('\n\n'), ...later];
}
