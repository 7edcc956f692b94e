// A `routing_only` trial asks one thing: which skill the agent takes for a request, if any. It ends with the reply that shows this.
import { programsOf } from '@/core/clients/shell-programs';
import type { Part, ToolCall } from '@/core/records/capture';
import { BASH, READ_SKILL, SEARCH_TOOLS } from '@/core/records/tool-names';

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

/** The programs, and the clients' own tools, with which an agent sees where it is and what files there are. */
const LISTING: ReadonlySet<string> = new Set(['ls', 'pwd', 'tree', 'LS', 'Glob', 'glob', 'list', 'list_directory']);

type Call = Pick<ToolCall, 'name' | 'arguments'>;

function prepares({ name, arguments: given }: Call): boolean {
  if (name !== BASH) return PREPARING.has(name) || LISTING.has(name);
  const programs = programsOf({ name: 'Bash', arguments: given }) ?? [];
  return programs.length > 0 && programs.every((program) => LISTING.has(program.name));
}

export const NOT_RUN = 'Not run, since the trial ends once the agent has chosen.';

/**
 * Whether a reply loads a skill, or begins the work without one. `calls` are those of its `parts`, under the built-in
 * agent's names. An agent that is still looking for a skill's file, or only lists its folder, has done neither.
 */
export function isChoice(calls: readonly Call[], parts: readonly Part[]): boolean {
  if (calls.some(({ name }) => name === READ_SKILL)) return true;
  const looksForSkill = parts.some((part) => part.type === 'tool_call' && JSON.stringify(part).includes('SKILL.md'));
  return !looksForSkill && !calls.every(prepares);
}
