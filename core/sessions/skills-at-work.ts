import { CLIENT_PROFILES, meaningsOf } from '@/core/clients/profiles';
import { asText } from '@/core/json';
import type { ToolCall } from '@/core/records/capture';
import { trafficName } from '@/core/skills/loads';
import type { SessionCall, Turn } from './session';

const SKILL_FOLDER = /\bskills[\\/]([\w.-]{1,100})[\\/](?!SKILL\.md)[\w.]/g;
const MOST_SKILLS = 10;

/** The skills whose scripts or reference files these calls run or read. Writing one is no use of it. */
export function skillFilesUsed(calls: readonly ToolCall[]): string[] {
  const texts = calls.flatMap((call) =>
    CLIENT_PROFILES.flatMap((profile) => meaningsOf(profile, call)).map(({ name, arguments: given }) =>
      name === 'bash' ? asText(given.command) : name === 'read_file' ? asText(given.path) : null,
    ),
  );
  const names = texts.flatMap((text) => (text?.includes('skills') ? [...text.matchAll(SKILL_FOLDER)] : []));
  return [...new Set(names.map(([, name = '']) => trafficName(name)))].slice(0, MOST_SKILLS);
}

/**
 * Sets each call's `active_skill`, by the one rule of what a skill is answerable for. A skill is at work from the call
 * that loads it to the end of that turn, or until another is loaded. It is at work again in a later turn from a call that
 * uses a file in its folder. A sub-agent starts with the skill of the agent that started it.
 */
export function assignSkills(turns: readonly Turn[]): void {
  const loaded = new Set<string>();
  for (const { calls, signals } of turns) {
    const byAgent = new Map<string | null, string | null>();
    const usedAgain = ({ events }: SessionCall): string | undefined =>
      events?.findLast(({ type, name = '' }) => type === 'skill_file' && loaded.has(name))?.name;
    for (const call of calls) {
      const earlier = byAgent.has(call.agent) ? byAgent.get(call.agent) : byAgent.get(null);
      if (call.carries_skill) call.active_skill = usedAgain(call) ?? earlier ?? null;
      else if (call.active_skill) loaded.add(call.active_skill);
      byAgent.set(call.agent, call.active_skill);
    }
    // An interruption is told by the next turn's first request, and is about the work before it.
    for (const signal of signals)
      signal.skill = calls.includes(signal.call) ? signal.call.active_skill : byAgent.get(null);
  }
}

/** The skills that were at work in these calls, in order. */
export function skillsOf(calls: readonly SessionCall[]): string[] {
  return [...new Set(calls.flatMap(({ active_skill }) => active_skill ?? []))];
}
