import type { ContextBlock } from '@/core/captures/views';
import { partTokens, textTokens, toolTokens } from '@/core/dialects/estimate-tokens';
import { jsonText, toolDefinitions } from '@/core/dialects/parts';
import { asObject } from '@/core/json';
import type { Message, ModelRequest, Part, ToolDefinition } from '@/core/records/capture';
import { findListing } from '@/core/skills/listing';
import { injectedSkill, SKILL_TOOLS, skillOfCall } from '@/core/skills/loads';
import { excerpt } from '@/core/text';

type Call = Extract<Part, { type: 'tool_call' }>;

export interface PromptPiece extends ContextBlock {
  /** What it was read from. A part that holds a skill listing gives two pieces, and only the first has this. */
  source?: { message: number; part: Part /** What a result answers. */; call?: Call };
}

const LISTING = { kind: 'skill_listing', name: 'Skill listing' } as const;

/** Captures that are read together share their tool lists, which are then measured once. */
const measured = new WeakMap<object, PromptPiece[]>();

function toolPieces(tool: ToolDefinition): PromptPiece[] {
  const definition = asObject(tool.definition);
  // OpenAI's Responses API nests a server's tools in a namespace.
  if (definition.type === 'namespace') {
    const prefix = `${tool.name.replace(/__$/, '')}__`;
    return toolDefinitions(definition.tools).map((inner) => ({
      kind: 'tool_schema',
      name: prefix + inner.name,
      tokens: toolTokens(inner),
    }));
  }
  const listing = SKILL_TOOLS.has(tool.name) ? textTokens(findListing(jsonText(definition))) : 0;
  const tokens = toolTokens(tool);
  return [
    { kind: 'tool_schema', name: tool.name, tokens: tokens - listing },
    { ...LISTING, tokens: Math.min(listing, tokens) },
  ];
}

function sizeTool(tool: ToolDefinition): PromptPiece[] {
  const key = asObject(tool.definition);
  const pieces = measured.get(key) ?? toolPieces(tool);
  measured.set(key, pieces);
  return pieces;
}

function resultBlock(name: string | null, call: Call | undefined): Omit<ContextBlock, 'tokens'> {
  const tool = call?.name ?? name ?? 'unknown';
  const skill = call && skillOfCall(call);
  return { kind: skill || SKILL_TOOLS.has(tool) ? 'skill' : 'tool_result', name: skill ?? tool };
}

function saidBlock(role: Message['role'], part: Part, isNewest: boolean): Omit<ContextBlock, 'tokens'> {
  const text = part.type === 'text' ? part.text : '';
  const skill = role !== 'assistant' && injectedSkill(part);
  if (skill) return { kind: 'skill', name: skill };
  const opening = (): string => excerpt(text, 60) || (part.type === 'other' ? part.label : role);
  if (role === 'system') return { kind: 'system', name: opening() };
  if (role === 'user') return isNewest ? { kind: 'user', name: opening() } : { kind: 'history', name: 'User messages' };
  const name = part.type === 'tool_call' ? 'Tool calls' : part.type === 'reasoning' ? 'Reasoning' : 'Replies';
  return { kind: 'history', name };
}

/** Where the user's newest turn begins: it may span several messages, and tool calls may have followed it. */
function newestTurn(messages: Message[]): number {
  const last = messages.findLastIndex(
    ({ role, parts }) => role === 'user' && parts.some(({ type }) => type !== 'tool_result'),
  );
  return messages.findLastIndex(({ role }, index) => index < last && role === 'assistant') + 1;
}

/** The pieces of a prompt with their estimated sizes, in the order that a cache sees them: tools come first. */
export function sizeRequest({ messages, tools }: ModelRequest): PromptPiece[] {
  const pieces = tools.flatMap(sizeTool);
  const calls = new Map<string | null, Call>();
  const turnStart = newestTurn(messages);
  messages.forEach(({ role, parts }, message) => {
    for (const part of parts) {
      if (part.type === 'tool_call') calls.set(part.id ?? part.name, part);
      const call = part.type === 'tool_result' ? (calls.get(part.id) ?? calls.get(part.name)) : undefined;
      const block =
        part.type === 'tool_result' ? resultBlock(part.name, call) : saidBlock(role, part, message >= turnStart);
      const mayList = part.type === 'text' && role !== 'assistant' && block.kind !== 'skill';
      const listing = mayList ? textTokens(findListing(part.text)) : 0;
      pieces.push({ ...block, tokens: partTokens(part) - listing, source: { message, part, call } });
      pieces.push({ ...LISTING, tokens: listing });
    }
  });
  return pieces.filter(({ tokens }) => tokens > 0);
}
