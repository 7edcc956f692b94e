import { type Assertion, assertionSchema } from '@/core/benchmarks/assertions/assertion';
import type { ToolCall } from '@/core/records/capture';
import { HTTP_REQUEST, READ_SKILL } from '@/core/records/tool-names';
import { latestSkill } from '@/core/skills/loads';
import type { Turn } from './turn';

const MOST_ASSERTIONS = 12;

/** Errors that may pass by themselves, so that an agent which meets one and tries again has done well. */
const TRANSIENT = /^HTTP (?:408|429|5\d\d)\b/;

function againstError({ name: tool, result, error }: ToolCall): Assertion[] {
  const text = result ?? error ?? '';
  if (error === null || TRANSIENT.test(text)) return [];
  const [value] = /^HTTP 4|\p{L}[\p{L} :]{6,40}\p{L}/u.exec(text.includes(error) ? error : text.slice(0, 500)) ?? [];
  return value === undefined ? [] : [{ type: 'tool_result_not_contains', tool, value }];
}

/** A figure or an id that the reply took from a tool, and not from the question. */
function reportedFact({ reply, asked, tool_calls }: Turn): Assertion[] {
  const results = tool_calls
    .filter(({ name }) => name !== READ_SKILL)
    .map(({ result }) => result?.replace(/^HTTP \d+/, '') ?? '');
  const figures = (reply.slice(0, 2000).match(/[\w-]+(?:\.\d+)?/g) ?? []).filter((word) => /\d.*\d/.test(word));
  const value = figures.find((word) => results.some((text) => text.includes(word)) && !asked.join().includes(word));
  return value === undefined ? [] : [{ type: 'response_contains', value }];
}

/** The capture's own assertions, then that the work is done, and done without the errors that it met. */
export function suggestAssertions(turn: Turn): Assertion[] {
  const { tool_calls, assertions } = turn;
  const own = assertions.flatMap(
    ({ passed, label, expected, actual, note, ...settings }) => assertionSchema.safeParse(settings).data ?? [],
  );
  const skill = latestSkill(
    [],
    tool_calls.filter(({ name, error }) => name === READ_SKILL && error === null),
  );
  const work = tool_calls.filter(({ name }) => name !== READ_SKILL);
  const isClean = work.every(({ error }) => error === null) && assertions.every(({ passed }) => passed !== false);
  const all: Assertion[] = [
    ...own,
    ...(skill === null ? [] : [{ type: 'skill_loaded' as const, skill }]),
    ...work.flatMap(againstError),
    ...work.map(
      ({ name: tool }): Assertion =>
        tool === HTTP_REQUEST ? { type: 'tool_result_contains', tool, value: 'HTTP 2' } : { type: 'tool_called', tool },
    ),
    ...(isClean ? reportedFact(turn) : []),
  ];
  const distinct = [...new Map(all.map((assertion) => [JSON.stringify(assertion), assertion])).values()];
  return distinct.filter((assertion) => assertionSchema.safeParse(assertion).success).slice(0, MOST_ASSERTIONS);
}
