// A `routing_only` trial asks one thing: which skill the agent takes for a request, if any. It ends with the reply that shows this.
import type { Part, ToolCall } from '@/core/records/capture';
import { READ_SKILL, SEARCH_TOOLS } from '@/core/records/tool-names';

/** With these an agent plans, names its topic or looks for tools. It has not begun the work, and may still load a skill. */
const PREPARING: ReadonlySet<string> = new Set([
  SEARCH_TOOLS,
  'ToolSearch',
  'tool_search',
  'TodoWrite',
  'TaskCreate',
  'TaskUpdate',
  'todowrite',
  'write_todos',
  'update_plan',
  'update_topic',
]);

export const NOT_RUN = 'Not run, since the trial ends once the agent has chosen.';

/**
 * Whether a reply loads a skill, or begins the work without one. `calls` are those of its `parts`, under the built-in
 * agent's names. An agent that is still looking for a skill's file has done neither.
 */
export function isChoice(calls: readonly Pick<ToolCall, 'name'>[], parts: readonly Part[]): boolean {
  if (calls.some(({ name }) => name === READ_SKILL)) return true;
  const looksForSkill = parts.some((part) => part.type === 'tool_call' && JSON.stringify(part).includes('SKILL.md'));
  return !looksForSkill && calls.some(({ name }) => !PREPARING.has(name));
}
