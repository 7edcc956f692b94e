import { asObject, asText } from '@/core/json';
import type { Message, ModelRequest, Part } from '@/core/records/capture';

// Gemini CLI sends no session header, so only its wording ties a sub-agent or a compacted history to the calls before.

/** It puts this in its model's mouth, after the summary with which it replaces a history. */
const SUMMARY_REPLY = 'Got it. Thanks for the additional context!';
const SUB_AGENT_RULE = '* You are running in a non-interactive mode. You CANNOT ask the user for input';
/** Its own sub-agents get their brief in a tag, after a line of introduction. Others get it as it is. */
const WRAPPED_BRIEF = /^Your task is[^\n]*\n<(objective|question|task)>\n(.*)\n<\/\1>/s;

function textsOf(message: Message | undefined): string[] {
  return message?.parts.flatMap((part) => (part.type === 'text' ? part.text : [])) ?? [];
}

/** Whether a reply may be the summary for a compaction. The client keeps all of it, with any words around the tag. */
export function holdsGeminiSummary(reply: string): boolean {
  return reply.includes('</state_snapshot>');
}

/** The summary that a compacted history opens with. */
export function geminiSummary(messages: readonly Message[]): string | undefined {
  const at = messages.findIndex(({ role }) => role === 'assistant');
  return textsOf(messages[at])[0] === SUMMARY_REPLY ? textsOf(messages[at - 1]).at(-1) : undefined;
}

/** The briefs with which a reply starts sub-agents. */
export function geminiBriefsGiven(reply: readonly Part[]): string[] {
  return reply.flatMap((part) => {
    const isStart = part.type === 'tool_call' && part.name === 'invoke_agent';
    return (isStart && asText(asObject(part.arguments).prompt)?.trim()) || [];
  });
}

/** The brief that a sub-agent's request opens with; undefined for any other request. */
export function geminiBrief({ messages, tools }: ModelRequest): string | undefined {
  if (!tools.some(({ name }) => name === 'complete_task')) return undefined;
  if (messages[0]?.role !== 'system' || !textsOf(messages[0]).join().includes(SUB_AGENT_RULE)) return undefined;
  const query = textsOf(messages[1]).at(-1);
  return query && (WRAPPED_BRIEF.exec(query)?.[2] ?? query).trim();
}
