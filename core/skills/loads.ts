import type { Capture, Message, ToolCall } from '@/core/capture/capture';
import type { CaptureRecord } from '@/core/capture/record';
import { newestPrompt } from '@/core/capture/user-prompts';
import { asObject, asText } from '@/core/json';
import { storableLabel } from '@/core/storage/label';
import { excerpt, storableText } from '@/core/text';

/** Skillgauge's, Claude Code's and Gemini CLI's. */
export const SKILL_TOOLS: ReadonlySet<string> = new Set(['read_skill', 'Skill', 'activate_skill']);

const PROMPT_LENGTH = 1000;
const MOST_LOADS = 100;

export interface SkillLoad {
  skill: string;
  /** The request that the skill was loaded for. */
  prompt: string | null;
}

type Call = Pick<ToolCall, 'name' | 'arguments'>;

/** Claude Code calls a plugin's skill `plugin:name`, and a typed one `/name`. */
export function trafficName(name: string): string {
  return storableLabel(name.slice(name.lastIndexOf(':') + 1).replace(/^\//, '') || name);
}

export function skillOfCall({ name, arguments: given }: Call): string | null {
  if (!SKILL_TOOLS.has(name)) return null;
  const input = asObject(given);
  return asText(input.name ?? input.skill ?? input.command) || null;
}

/** Reading one of a skill's other files is no new load. */
function loadedBy(call: Call): string | null {
  const skill = skillOfCall(call);
  return skill && (asText(asObject(call.arguments).file) || 'SKILL.md') === 'SKILL.md' ? trafficName(skill) : null;
}

function promptBefore(conversation: Message[], skill: string): string | null {
  const loading = conversation.findLastIndex(({ parts }) =>
    parts.some((part) => part.type === 'tool_call' && loadedBy(part) === skill),
  );
  const typed = newestPrompt(conversation.slice(0, loading < 0 ? undefined : loading));
  return typed ? storableText(excerpt(typed, PROMPT_LENGTH)) : null;
}

/** The skills that a capture of real traffic loads. A trial has none: its `skills` are those that it was offered. */
export function skillLoads(record: CaptureRecord, capture: Capture): SkillLoad[] {
  if (record.run || record.origin === 'benchmark') return [];
  const called = capture.tool_calls.flatMap((call) => loadedBy(call) ?? []);
  const named = record.skills?.flatMap(({ name }) => (name ? trafficName(name) : [])) ?? [];
  return [...new Set([...called, ...named])]
    .slice(0, MOST_LOADS)
    .map((skill) => ({ skill, prompt: promptBefore(capture.conversation, skill) }));
}
