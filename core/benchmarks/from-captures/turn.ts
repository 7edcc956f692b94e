import { toolCallsOf } from '@/core/captures/tool-calls';
import { injectedBody, userPrompts } from '@/core/captures/user-prompts';
import { withScriptCalls } from '@/core/clients/codex-script';
import { visibleText } from '@/core/dialects/parts';
import type { AssertionResult, Capture, Message, ToolCall, ToolDefinition } from '@/core/records/capture';
import { READ_SKILL } from '@/core/records/tool-names';
import { skillOfCall, trafficName } from '@/core/skills/loads';
import { callSignature } from './mocks';

/** All that an agent did in answer to a user's message, which may have taken many model calls. */
export interface Turn {
  /** The user's messages up to this one. */
  asked: string[];
  /** Those whose results are known, of the earlier messages too. */
  tool_calls: ToolCall[];
  reply: string;
  system_prompt: string;
  tools: ToolDefinition[];
  assertions: AssertionResult[];
}

/** A run loads skills with its own tool. A mock of another agent's would keep the skill's text from the model. */
function asInRun(call: ToolCall, messages: readonly Message[]): ToolCall {
  const skill = skillOfCall(call);
  if (skill === null || call.name === READ_SKILL) return call;
  const name = trafficName(skill);
  return { ...call, name: READ_SKILL, arguments: { name }, result: injectedBody(messages, name) };
}

/** The model calls that answer the same message as `own`. Where a log leaves out the history, they follow that message. */
function callsOfTurn(session: readonly Capture[], own: Capture): Capture[] {
  let current = '';
  const keys = session.map((capture, index) => {
    const asked = userPrompts(capture.conversation);
    if (asked.length > 0) current = capture.from_log ? String(index) : JSON.stringify(asked);
    return current;
  });
  const key = keys[session.indexOf(own)];
  const members = session.filter((_, index) => keys[index] === key);
  // Lines that came without a time share one, and then the length of the history tells the order.
  return own.from_log ? members : members.sort((a, b) => a.conversation.length - b.conversation.length);
}

/** `session` is in order of time, and holds `own`. */
export function turnOf(session: readonly Capture[], own: Capture): Turn {
  const members = callsOfTurn(session, own);
  const [first = own, last = own] = [members[0], members.at(-1)];
  const answered = (calls: ToolCall[]): ToolCall[] => calls.filter(({ result, error }) => (result ?? error) !== null);
  const made = answered(members.flatMap(({ tool_calls }) => tool_calls));
  const known = new Set(made.map(callSignature));
  const earlier = answered(withScriptCalls(toolCallsOf(last.conversation))).filter(
    (call) => !known.has(callSignature(call)),
  );
  const system = first.conversation.filter(({ role }) => role === 'system').map(({ parts }) => visibleText(parts));
  const messages = (own.from_log ? members : [last]).flatMap(({ conversation }) => conversation);
  return {
    asked: userPrompts(first.conversation),
    tool_calls: [...earlier, ...made].map((call) => asInRun(call, messages)),
    reply: last.text,
    // A run lists its own skills.
    system_prompt: system
      .join('\n\n')
      .replace(
        /^(?:When a skill fits .*\n)?<available_skills>[\s\S]*/m,
        (rest) => rest.split('</available_skills>')[1] ?? '',
      )
      .trim(),
    tools: first.exchanges[0]?.request.tools ?? [],
    assertions: members.flatMap(({ assertions }) => assertions),
  };
}
