import type { Message, ModelRequest, Part } from '@/core/capture/capture';
import type { ContextBlock } from '@/core/capture/views';
import { findListing } from '@/core/skills/listing';
import { SKILL_TOOLS, skillOfCall } from '@/core/skills/loads';
import { partTokens, textTokens, toolTokens } from './estimate-tokens';

type Call = Extract<Part, { type: 'tool_call' }>;

/** Claude Code answers `Skill` with a short note, and sends the skill itself as the user's next text. */
const INJECTED_SKILL = /^Base directory for this skill: [^\n]*?([^/\\\n]{1,100})[/\\]?\n/;

function resultBlock(name: string | null, call: Call | undefined, tokens: number): ContextBlock {
  const tool = call?.name ?? name ?? 'unknown';
  if (!SKILL_TOOLS.has(tool)) return { kind: 'tool_result', name: tool, tokens };
  return { kind: 'skill', name: (call && skillOfCall(call)) ?? tool, tokens };
}

/** Where the user's newest turn begins: it may span several messages, and tool calls may have followed it. */
function newestTurn(messages: Message[]): number {
  const last = messages.findLastIndex(
    ({ role, parts }) => role === 'user' && parts.some(({ type }) => type !== 'tool_result'),
  );
  return messages.findLastIndex(({ role }, index) => index < last && role === 'assistant') + 1;
}

/** The pieces of a prompt with their estimated sizes. One kind and name may come up many times. */
export function sizeRequest({ messages, tools }: ModelRequest): ContextBlock[] {
  const blocks = tools.map(
    (tool): ContextBlock => ({ kind: 'tool_schema', name: tool.name, tokens: toolTokens(tool) }),
  );
  const calls = new Map<string | null, Call>();
  const turnStart = newestTurn(messages);
  messages.forEach(({ role, parts }, index) => {
    const kind = role === 'system' ? 'system' : role === 'user' && index >= turnStart ? 'user' : 'history';
    for (const part of parts) {
      const tokens = partTokens(part);
      if (part.type === 'tool_call') calls.set(part.id ?? part.name, part);
      if (part.type === 'tool_result') {
        blocks.push(resultBlock(part.name, calls.get(part.id) ?? calls.get(part.name), tokens));
        continue;
      }
      const text = part.type === 'text' && role !== 'assistant' ? part.text : '';
      const skill = INJECTED_SKILL.exec(text.slice(0, 500))?.[1];
      const listing = skill ? 0 : textTokens(findListing(text));
      if (listing > 0) blocks.push({ kind: 'skill_listing', name: 'skill_listing', tokens: listing });
      blocks.push(skill ? { kind: 'skill', name: skill, tokens } : { kind, name: kind, tokens: tokens - listing });
    }
  });
  return blocks.filter(({ tokens }) => tokens > 0);
}
