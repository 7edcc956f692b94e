import type { ToolCall } from '@/core/records/capture';

/** A shorter text, or id, could be found inside another by chance. */
const SHORTEST = { text: 40, id: 6 };

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value.trim()];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** A client may add to the text that it was given, and a script may hold it among other code. */
function gives({ arguments: given }: ToolCall, brief: string): boolean {
  const holds = (outer: string, inner: string): boolean => inner.length >= SHORTEST.text && outer.includes(inner);
  return textsIn(given).some(
    (text) => text === brief || holds(text, brief) || (holds(brief, text) && text.length > brief.length / 2),
  );
}

/**
 * Of tool calls in order of time, the one that started a sub-agent: the last that has its brief among its arguments, or
 * else the first whose result names it.
 */
export function findStart<Candidate extends { call: ToolCall }>(
  candidates: Candidate[],
  agent: string,
  brief: string,
): Candidate | undefined {
  const names = ({ call }: Candidate): boolean => agent.length >= SHORTEST.id && Boolean(call.result?.includes(agent));
  const briefed = brief.trim() ? candidates.filter(({ call }) => gives(call, brief.trim())) : [];
  return briefed.find(names) ?? briefed.at(-1) ?? candidates.find(names);
}
