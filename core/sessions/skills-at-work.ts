import { CLIENT_PROFILES, meaningsOf } from '@/core/clients/profiles';
import { asText } from '@/core/json';
import type { Capture, ToolCall } from '@/core/records/capture';
import type { CaptureEvent } from '@/core/records/events';
import { trafficName } from '@/core/skills/loads';
import type { SessionCall, Turn } from './session';
import { mainCalls } from './split-turns';

const SKILL_FOLDER = /\bskills[\\/]([\w.-]{1,100})[\\/](?!SKILL\.md)[\w.]/g;
const MOST_SKILLS = 10;
/** A longer message is taken for a new request, whatever the agent had asked. */
const LONGEST_REPLY = 60;
const GO_AHEAD =
  /^(?:(?:y|yes|yeah|yep|ok|okay|sure|please|continue|proceed|go (?:on|ahead)|do it|(?:looks|sounds) good|lgtm|approved?|(?:option )?[a-e\d])(?:[\s,.!]+|$))+$/i;
/** A question mark that ends a sentence, near the end of an answer. Options may follow it. */
const QUESTION = { mark: /\?[*_)]*(?:\s|$)/, within: 300 };

/** What tells, with no content kept, whether a person's message only answers the agent. */
export function followUpEvents(message: string | undefined, { text, tool_calls }: Capture): CaptureEvent[] {
  const said = message?.trim() ?? '';
  const events: CaptureEvent[] = [];
  // A typed command starts something new.
  if (said && said.length <= LONGEST_REPLY && !/^[/$]/.test(said))
    events.push({ type: 'short_reply', ...(GO_AHEAD.test(said) && { name: 'yes' }) });
  if (tool_calls.length === 0 && QUESTION.mark.test(text.slice(-QUESTION.within)))
    events.push({ type: 'question', when: 'reply' });
  return events;
}

/** The skill that was at work when the turn before ended, if the person has only told it to go on. */
function continuedSkill({ prompt }: Turn, before: Turn | undefined): string | null {
  const reply = prompt?.call.events?.find(({ type }) => type === 'short_reply');
  const last = reply && before && mainCalls(before.calls).at(-1);
  const goesOn = reply?.name === 'yes' || last?.events?.some(({ type }) => type === 'question');
  return (goesOn && last?.active_skill) || null;
}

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
 * that loads it to the end of that turn, or until another is loaded. It stays at work in a turn whose message only
 * answers the agent, and is at work again in a later turn from a call that uses a file in its folder. A sub-agent starts with the skill of the agent that started it.
 */
export function assignSkills(turns: readonly Turn[]): void {
  const loaded = new Set<string>();
  for (const [at, turn] of turns.entries()) {
    const { calls, signals } = turn;
    const byAgent = new Map<string | null, string | null>([[null, continuedSkill(turn, turns[at - 1])]]);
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
