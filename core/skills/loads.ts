import { answeredCalls } from '@/core/captures/answered-calls';
import { toolCallsOf } from '@/core/captures/tool-calls';
import { lastAssistantTurn } from '@/core/captures/turn-keys';
import { newestPrompt, typedCommand } from '@/core/captures/user-prompts';
import { digest } from '@/core/digest';
import { storableLabel } from '@/core/label';
import type { Capture, Message } from '@/core/records/capture';
import { type CaptureRecord, isLog, isWhole } from '@/core/records/record';
import { withoutContentSchema } from '@/core/storage/without-content';
import { excerpt, storableText } from '@/core/text';
import type { SeenText } from './seen-text';
import {
  type Call,
  type CalledSkill,
  calledSkills,
  editedSkills,
  type HandedSkill,
  handedSkills,
  injectedSkill,
  loadFailed,
  skillOfCall,
  skillsOfCall,
  trafficName,
} from './skill-calls';

export { injectedSkill, SKILL_TOOLS, skillOfCall, skillsOfCall, trafficName } from './skill-calls';

const PROMPT_LENGTH = 1000;
const MOST_LOADS = 100;

/** `text` and `partial_text`: the capture has what a load gave. `failed`: the reply before it asked in vain. */
export type SkillEventKind = 'text' | 'partial_text' | 'failed' | 'edited';

/** A load or, with an `event`, what a capture tells of the loads in its session. */
export interface SkillLoad {
  skill: string;
  /** The request that the skill was loaded for. */
  prompt: string | null;
  by_reading?: true;
  event?: SkillEventKind;
  text_hash?: string;
}

/** The skill that a conversation read or was handed last. A call that failed or was declined read none. */
export function latestSkill(conversation: readonly Message[], calls: readonly Call[] = []): string | null {
  let skill = calls.map((call) => (loadFailed(call) ? null : skillOfCall(call))).findLast(Boolean);
  for (let index = conversation.length - 1; !skill && index >= 0; index--) {
    const { role, parts = [] } = conversation[index] ?? {};
    if (role === 'user' && parts.some(injectedSkill)) {
      const before = conversation.slice(0, index + 1);
      skill = handedSkills(before.slice(lastAssistantTurn(before)?.end)).at(-1)?.skill;
    } else if (parts.some((part) => part.type === 'tool_call' && skillOfCall(part))) {
      const asked = parts.filter(({ type }) => type === 'tool_call').length;
      skill = latestSkill([], toolCallsOf(conversation.slice(index)).slice(0, asked));
    }
  }
  return skill ? trafficName(skill) : null;
}

/** The skills that a record names itself. Those of a log are an importer's reading of its calls, failed ones included. */
export function namedSkills({ origin = 'upload', skills = [] }: CaptureRecord): string[] {
  return isLog(origin) ? [] : (skills?.flatMap(({ name }) => (name ? trafficName(name) : [])) ?? []);
}

function storablePrompt(messages: Message[]): string | null {
  const commands = messages.at(-1)?.parts.map((part) => (part.type === 'text' ? typedCommand(part.text) : null));
  const typed = commands?.findLast(Boolean) ?? newestPrompt(messages);
  return typed ? storableText(excerpt(typed, PROMPT_LENGTH)) : null;
}

function promptBefore(conversation: Message[], skill: string): string | null {
  const loading = conversation.findLastIndex(({ parts }) =>
    parts.some((part) => part.type === 'tool_call' && skillsOfCall(part).map(trafficName).includes(skill)),
  );
  return storablePrompt(conversation.slice(0, loading < 0 ? undefined : loading));
}

interface Found {
  /** By the capture's own tool calls. */
  called: CalledSkill[];
  /** By those of the reply before, whose results its request brings. */
  answered: CalledSkill[];
  handed: HandedSkill[];
  fresh: Message[];
}

function findSkills(record: CaptureRecord, { exchanges, tool_calls, conversation }: Capture): Found {
  const request = exchanges.at(-1)?.request;
  const sent = request?.messages ?? [];
  const fresh = isWhole(record) ? conversation : sent.slice(lastAssistantTurn(sent)?.end);
  const bringsResults = request && !isWhole(record) && record.revision === undefined;
  // Results that were filled in from the next request are that request's to tell of.
  const isInferred = record.inferred?.includes('tool_calls');
  return {
    called: calledSkills(tool_calls).map((load) => (isInferred ? { ...load, seen: null } : load)),
    answered: bringsResults ? calledSkills(answeredCalls(request)) : [],
    handed: handedSkills(fresh),
    fresh,
  };
}

function textsOf({ called, answered, handed }: Found): Map<string, SeenText> {
  const texts = new Map<string, SeenText>();
  for (const { skill, seen } of [...called, ...answered, ...handed]) {
    if (seen?.text && (seen.whole || !texts.has(skill))) texts.set(skill, seen);
  }
  return texts;
}

/** By skill, the text that a capture brings for a load: its own, or that of the call before it. */
export function seenTexts(record: CaptureRecord, capture: Capture): Map<string, SeenText> {
  return textsOf(findSkills(record, capture));
}

/** What a capture of real traffic loads, and tells of other loads. A trial's `skills` are only those that it was offered. */
export function skillLoads(record: CaptureRecord, capture: Capture): SkillLoad[] {
  if (record.run || record.origin === 'benchmark') return [];
  const stated = record.without_content
    ? withoutContentSchema.safeParse(record.without_content).data?.skill_loads
    : null;
  if (stated) {
    const loads = stated.map((load): SkillLoad => ({ ...load, skill: storableLabel(load.skill), prompt: null }));
    return [...new Map(loads.map((load) => [`${load.event} ${load.skill}`, load])).values()];
  }
  const found = findSkills(record, capture);
  const { called, answered, handed, fresh } = found;
  const loads = new Map<string, SkillLoad>();
  const named = namedSkills(record).flatMap((skill) =>
    called.some((load) => load.skill === skill) ? [] : { skill, by_reading: false },
  );
  for (const { skill, by_reading } of [...called.filter(({ failed }) => !failed), ...named].slice(0, MOST_LOADS)) {
    loads.set(skill, { skill, prompt: promptBefore(capture.conversation, skill), ...(by_reading && { by_reading }) });
  }
  // A request that failed is sent again, but a log has each message once.
  if (capture.error === null || record.revision !== undefined) {
    for (const { skill } of handed.filter(({ typed }) => typed).slice(0, MOST_LOADS))
      loads.set(skill, { skill, prompt: storablePrompt(fresh) });
  }
  const events = (event: SkillEventKind, skills: string[]): SkillLoad[] =>
    [...new Set(skills)].slice(0, MOST_LOADS).map((skill) => ({ skill, prompt: null, event }));
  const refused = answered.filter(({ skill }) => answered.every((load) => load.skill !== skill || load.failed));
  const texts = [...textsOf(found)].slice(0, MOST_LOADS).map(
    ([skill, { text, whole }]): SkillLoad => ({
      skill,
      prompt: null,
      event: whole ? 'text' : 'partial_text',
      text_hash: digest(text),
    }),
  );
  return [
    ...loads.values(),
    ...texts,
    ...events(
      'failed',
      refused.map(({ skill }) => skill),
    ),
    ...events('edited', capture.tool_calls.flatMap(editedSkills)),
  ];
}
