import type { Capture, ToolCall } from '@/core/capture/capture';
import type { CaptureRecord } from '@/core/capture/record';
import { serverOfTool } from '@/core/context/tool-server';
import { skillOfCall, trafficName } from '@/core/skills/loads';

/** A cost is never split, so that every grouping sums to the same total. */
export interface CostKeys {
  active_skill: string | null;
  mcp_server: string | null;
}

type KeyOf = (call: Pick<ToolCall, 'name' | 'arguments'>) => string | null;

/** A record's own `tool_calls` need not be in its conversation, and are the newest. */
function latest({ tool_calls, conversation }: Capture, keyOf: KeyOf): string | null {
  const own = tool_calls.findLast(keyOf);
  if (own) return keyOf(own);
  for (let index = conversation.length - 1; index >= 0; index--) {
    const call = conversation[index]?.parts.findLast((part) => part.type === 'tool_call' && keyOf(part));
    if (call?.type === 'tool_call') return keyOf(call);
  }
  return null;
}

/** The skill that the conversation read last, or else the only one that the record names, and the server it called last. */
export function costKeys({ skills }: CaptureRecord, capture: Capture): CostKeys {
  const skill = latest(capture, skillOfCall) ?? (skills?.length === 1 ? skills[0]?.name : null);
  return {
    active_skill: skill ? trafficName(skill) : null,
    mcp_server: latest(capture, ({ name }) => serverOfTool(name)),
  };
}
