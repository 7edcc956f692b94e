import type { Assertion } from '@/core/benchmarks/assertions/assertion';
import type { Entry } from '@/core/benchmarks/conversation';
import type { BenchmarkPrompt } from '@/core/benchmarks/prompt-schema';
import { READ_SKILL } from '@/core/records/tool-names';
import { skillOfCall } from '@/core/skills/loads';
import { withoutMiddle } from '@/core/tools/cap-text';
import type { Mock } from '@/core/tools/mock';
import { callEntries, type Turn } from './turn';

/** A prompt as a file has it. */
export interface PromptEntry {
  history?: Entry[];
  text?: string;
  turns?: string[];
  progress?: Entry[];
  split?: BenchmarkPrompt['split'];
  asserts: Assertion[];
  mocks?: Mock[];
}

/** In characters, for all the skills of a prompt together. */
const LONGEST_SKILLS = 24_000;

/** The skills that the turn loaded, and that are not among these. */
export function missingSkills({ tool_calls }: Turn, skills: readonly string[]): string[] {
  const loaded = tool_calls.filter(({ name, error }) => name === READ_SKILL && error === null);
  return [...new Set(loaded.flatMap((call) => skillOfCall(call) ?? []))].filter((name) => !skills.includes(name));
}

/** A turn as a prompt of a benchmark that has these `skills`. The recorded text stands in for any other that it loaded. */
export function promptEntry(turn: Turn, skills: readonly string[], asserts: Assertion[], mocks: Mock[]): PromptEntry {
  const { asked, history, tool_calls } = turn;
  const missing = missingSkills(turn, skills);
  const standIns = missing.flatMap((skill) => {
    const load = tool_calls.find((call) => call.name === READ_SKILL && skillOfCall(call) === skill && call.result);
    return load?.result
      ? callEntries({ ...load, said: '', result: withoutMiddle(load.result, LONGEST_SKILLS / missing.length) })
      : [];
  });
  const progress = [...standIns, ...turn.progress];
  return {
    history: history.length > 0 ? history : undefined,
    ...(asked.length === 1 ? { text: asked[0] } : { turns: asked }),
    progress: progress.length > 0 ? progress : undefined,
    asserts: asserts.filter((assertion) => assertion.type !== 'skill_loaded' || !missing.includes(assertion.skill)),
    mocks: mocks.length > 0 ? mocks : undefined,
  };
}
