import { latestTurn } from '@/core/captures/user-prompts';
import { callsMentioning } from '@/core/clients/codex-script';
import { serverOfTool } from '@/core/context/tool-server';
import type { Capture, Part, ToolCall } from '@/core/records/capture';
import { type CaptureRecord, isWhole } from '@/core/records/record';
import { latestSkill, namedSkills } from '@/core/skills/loads';
import { editedSkills } from '@/core/skills/skill-calls';

/** A cost is never split, so that every grouping sums to the same total. */
export interface CostKeys {
  active_skill: string | null;
  mcp_server: string | null;
}

function serverOfCall(call: Pick<ToolCall, 'name' | 'arguments'>): string | null {
  return (
    callsMentioning('mcp__', call)
      .map(({ name }) => serverOfTool(name))
      .findLast(Boolean) ?? null
  );
}

/** A record's own `tool_calls` need not be in its conversation, and are the newest. */
function latestServer({ tool_calls, conversation }: Capture): string | null {
  let server = tool_calls.map(serverOfCall).findLast(Boolean);
  for (let index = conversation.length - 1; !server && index >= 0; index--) {
    server = conversation[index]?.parts
      .map((part) => (part.type === 'tool_call' ? serverOfCall(part) : null))
      .findLast(Boolean);
  }
  return server ?? null;
}

/**
 * What the capture itself shows: the skill that its turn read last, or else the only one that the record names, and the
 * server that it called last. `analyseSession` fills in the rest from the calls before it.
 */
export function costKeys(record: CaptureRecord, capture: Capture): CostKeys {
  const named = namedSkills(record);
  const messages = isWhole(record) || record.run ? capture.conversation : latestTurn(capture.conversation);
  const skill = latestSkill(messages, capture.tool_calls) ?? (named.length === 1 ? named[0] : null);
  const edits = (part: Part): boolean => part.type === 'tool_call' && editedSkills(part).includes(skill ?? '');
  const isEdited = skill && !record.run && capture.conversation.some(({ parts }) => parts.some(edits));
  return {
    active_skill: skill && !isEdited ? skill : null,
    mcp_server: latestServer(capture),
  };
}
