import { lastAssistantTurn } from '@/core/captures/turn-keys';
import { newestPrompt } from '@/core/captures/user-prompts';
import { callsMentioning } from '@/core/clients/codex-script';
import { CLIENT_PROFILES, meaningsOf } from '@/core/clients/profiles';
import { skillReads } from '@/core/clients/skill-reads';
import { asObject, asText } from '@/core/json';
import { storableLabel } from '@/core/label';
import type { Capture, Message, Part } from '@/core/records/capture';
import type { CaptureRecord } from '@/core/records/record';
import { READ_SKILL } from '@/core/records/tool-names';
import { excerpt, storableText } from '@/core/text';

/** The tools whose job is to load a skill. */
export const SKILL_TOOLS: ReadonlySet<string> = new Set([
  READ_SKILL,
  ...CLIENT_PROFILES.flatMap((profile) =>
    Object.keys(profile.tools).filter((name) => meaningsOf(profile, { name })[0]?.name === READ_SKILL),
  ),
]);

const PROMPT_LENGTH = 1000;
const MOST_LOADS = 100;

export interface SkillLoad {
  skill: string;
  /** The request that the skill was loaded for. */
  prompt: string | null;
}

interface Call {
  name: string;
  arguments?: unknown;
}

/** Claude Code calls a plugin's skill `plugin:name`, and a typed one `/name`. */
export function trafficName(name: string): string {
  return storableLabel(name.slice(name.lastIndexOf(':') + 1).replace(/^\//, '') || name);
}

/** Every call of an import is looked at several times, and most are of other tools. */
const MAY_LOAD: ReadonlySet<string> = new Set([
  ...SKILL_TOOLS,
  ...CLIENT_PROFILES.flatMap(({ loads_by_reading, tools }) =>
    loads_by_reading ? Object.keys(tools).filter((name) => tools[name]?.({})[0]?.name === 'bash') : [],
  ),
]);

function skillsOfOneCall(call: Call): string[] {
  if (!MAY_LOAD.has(call.name)) return [];
  const given = asObject(call.arguments);
  if (call.name === READ_SKILL) return [asText(given.name ?? given.skill) ?? []].flat();
  return CLIENT_PROFILES.flatMap((profile) => {
    if (!SKILL_TOOLS.has(call.name) && !profile.loads_by_reading) return [];
    return meaningsOf(profile, call).flatMap(({ name, arguments: input }) => {
      if (name === READ_SKILL) return asText(input.name) ?? [];
      return skillReads(asText(input.command) ?? '', asText(given.workdir) ?? '').reads.map((read) => read.name);
    });
  });
}

/** The skills that a call reads: with a skill tool, or with the shell of a client that has none. */
export function skillsOfCall(call: Call): string[] {
  return callsMentioning('SKILL.md', call).flatMap(skillsOfOneCall);
}

export function skillOfCall(call: Call): string | null {
  return skillsOfCall(call).at(-1) ?? null;
}

/** The skill that a client hands its model in this text, as it does when the user names one. */
export function injectedSkill(part: Part): string | null {
  if (part.type !== 'text') return null;
  return CLIENT_PROFILES.map(({ injected_skill }) => injected_skill?.exec(part.text)?.[1]).find(Boolean) ?? null;
}

/** The skill that a conversation read or was handed last. */
export function latestSkill(conversation: readonly Message[], calls: readonly Call[] = []): string | null {
  let skill = calls.map(skillOfCall).findLast(Boolean);
  for (let index = conversation.length - 1; !skill && index >= 0; index--) {
    const { role, parts = [] } = conversation[index] ?? {};
    const skillOf = (part: Part): string | null =>
      part.type === 'tool_call' ? skillOfCall(part) : role === 'user' ? injectedSkill(part) : null;
    skill = parts.map(skillOf).findLast(Boolean);
  }
  return skill ? trafficName(skill) : null;
}

/** Reading one of a skill's other files is no new load. */
function loadedBy(call: Call): string[] {
  return (asText(asObject(call.arguments).file) || 'SKILL.md') === 'SKILL.md'
    ? skillsOfCall(call).map(trafficName)
    : [];
}

function storablePrompt(messages: Message[]): string | null {
  const typed = newestPrompt(messages);
  return typed ? storableText(excerpt(typed, PROMPT_LENGTH)) : null;
}

function promptBefore(conversation: Message[], skill: string): string | null {
  const loading = conversation.findLastIndex(({ parts }) =>
    parts.some((part) => part.type === 'tool_call' && loadedBy(part).includes(skill)),
  );
  return storablePrompt(conversation.slice(0, loading < 0 ? undefined : loading));
}

/** Skills that the user's new message named. One that comes with a tool's result was loaded by that tool. */
function typedLoads({ exchanges, error }: Capture): SkillLoad[] {
  const sent = exchanges.at(-1)?.request.messages ?? [];
  const fresh = sent.slice(lastAssistantTurn(sent)?.end).filter(({ role }) => role !== 'system');
  const parts = fresh.flatMap((message) => message.parts);
  // A request that failed is sent again.
  if (error !== null || parts.some(({ type }) => type === 'tool_result')) return [];
  const skills = parts.flatMap((part) => injectedSkill(part) ?? []).slice(0, MOST_LOADS);
  return skills.map((skill) => ({ skill: trafficName(skill), prompt: storablePrompt(fresh) }));
}

/** The skills that a capture of real traffic loads. A trial has none: its `skills` are those that it was offered. */
export function skillLoads(record: CaptureRecord, capture: Capture): SkillLoad[] {
  if (record.run || record.origin === 'benchmark') return [];
  const called = capture.tool_calls.flatMap(loadedBy);
  const named = record.skills?.flatMap(({ name }) => (name ? trafficName(name) : [])) ?? [];
  const loads = [...new Set([...called, ...named])]
    .slice(0, MOST_LOADS)
    .map((skill) => ({ skill, prompt: promptBefore(capture.conversation, skill) }));
  return [...new Map([...loads, ...typedLoads(capture)].map((load) => [load.skill, load])).values()];
}
