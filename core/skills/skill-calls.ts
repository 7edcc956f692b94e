// How one tool call, or the messages after a reply, give an agent a skill.
import { isTyped } from '@/core/captures/user-prompts';
import { callsMentioning } from '@/core/clients/codex-script';
import { CLIENT_PROFILES, meaningsOf, refusalIn } from '@/core/clients/profiles';
import { installedSkill, printedLines, skillReads } from '@/core/clients/skill-reads';
import { asObject, asText } from '@/core/json';
import { storableLabel } from '@/core/label';
import type { Message, Part } from '@/core/records/capture';
import { READ_SKILL } from '@/core/records/tool-names';
import { printedSkill, type SeenText, unwrapSkill } from './seen-text';

/** The tools whose job is to load a skill. */
export const SKILL_TOOLS: ReadonlySet<string> = new Set([
  READ_SKILL,
  ...CLIENT_PROFILES.flatMap((profile) =>
    Object.keys(profile.tools).filter((name) => meaningsOf(profile, { name })[0]?.name === READ_SKILL),
  ),
]);

export interface Call {
  name: string;
  arguments?: unknown;
  result?: string | null;
  error?: string | null;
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

/** The result of Claude Code's `Skill` tool. The text follows in the person's role. */
const LAUNCHED = /^Launching skill: (\S{1,200})/;
const COMMAND = /^\s*(?:<command-message>[^<]*<\/command-message>\s*)?<command-name>([^<]{1,200})<\/command-name>/;
const FRONTMATTER = /^[ \d]*\t?---\r?\n[ \d]*\t?(?:name|description):/m;
const NUMBERS_LINES = /(?:^|[\s;&|])(?:nl|cat -n)\s/;

interface Asked {
  name: string;
  /** Set where it is read with the shell: the last line that is printed, or 0 if the output has more than the skill. */
  last_line?: number;
}

/** Someone who numbers the lines of their own project's skill means to comment on them, and not to follow them. */
function askedOfShell(script: string, folder: string): Asked[] {
  const { reads, only } = skillReads(script, folder);
  if (reads.length === 0) return [];
  const { first, last } = printedLines(script);
  const isReview = (path: string): boolean =>
    NUMBERS_LINES.test(script) && (folder ? path.startsWith(`${folder}/`) : !/^(?:[/~$]|\w:)/.test(path));
  // A read that starts further down goes on with an earlier one.
  const loaded = first > 1 && only ? [] : reads.filter(({ path }) => installedSkill(path) && !isReview(path));
  return loaded.map(({ name }) => ({ name, last_line: only && reads.length === 1 ? last : 0 }));
}

function askedBy(call: Call): Asked[] {
  if (!MAY_LOAD.has(call.name)) return [];
  const given = asObject(call.arguments);
  const named = (name: unknown): Asked[] => (asText(name) ? [{ name: String(name) }] : []);
  if (call.name === READ_SKILL) return named(given.name ?? given.skill);
  return CLIENT_PROFILES.flatMap((profile) => {
    if (!SKILL_TOOLS.has(call.name) && !profile.loads_by_reading) return [];
    return meaningsOf(profile, call).flatMap(({ name, arguments: input }) =>
      name === READ_SKILL ? named(input.name) : askedOfShell(asText(input.command) ?? '', asText(given.workdir) ?? ''),
    );
  });
}

/** The skills that a call asks for: with a skill tool, or from the folders of a client that has none. */
export function skillsOfCall(call: Pick<Call, 'name' | 'arguments'>): string[] {
  return callsMentioning('SKILL.md', call).flatMap((inner) => askedBy(inner).map(({ name }) => name));
}

export function skillOfCall(call: Call): string | null {
  return skillsOfCall(call).at(-1) ?? null;
}

/** Whether a call gave the agent no skill. A script may print one, and fail at a later command. */
export function loadFailed({ result, error }: Call): boolean {
  return refusalIn(result ?? '') !== null || (Boolean(error) && !FRONTMATTER.test(result ?? ''));
}

export interface CalledSkill {
  skill: string;
  by_reading: boolean;
  failed: boolean;
  /** Null while the result is not known, and where the text comes after it. */
  seen: SeenText | null;
}

function textIn({ name, result }: Call, { last_line }: Asked): SeenText | null {
  if (!result || name === 'Skill') return null;
  if (last_line !== undefined) return printedSkill(result, last_line);
  return unwrapSkill(CLIENT_PROFILES.reduce((text, { unwrap }) => unwrap?.(text) ?? text, result));
}

/** What came of each skill that these calls ask for. Reading one of a skill's other files is no load. */
export function calledSkills(calls: readonly Call[]): CalledSkill[] {
  return calls.flatMap((call) => {
    if ((asText(asObject(call.arguments).file) || 'SKILL.md') !== 'SKILL.md') return [];
    return callsMentioning('SKILL.md', call)
      .flatMap(askedBy)
      .map((asked) => {
        const failed = loadFailed(call);
        const seen = failed ? null : textIn(call, asked);
        const by_reading = asked.last_line !== undefined;
        // The calls of one script all have its whole output, unless it printed a value for each.
        const isShared = by_reading && calls.some((other) => other !== call && other.result === call.result);
        return {
          skill: trafficName(asked.name),
          by_reading,
          failed,
          seen: seen && { ...seen, whole: seen.whole && !isShared },
        };
      });
  });
}

/** The installed skills whose SKILL.md a call writes or edits. */
export function editedSkills(call: Call): string[] {
  const meanings = callsMentioning('SKILL.md', call).flatMap((inner) =>
    CLIENT_PROFILES.flatMap((profile) => (profile.loads_by_reading ? meaningsOf(profile, inner) : [])),
  );
  return meanings.flatMap(({ arguments: { path } }) => {
    const skill = installedSkill(asText(path) ?? '');
    return skill ? trafficName(skill) : [];
  });
}

/** The skill that a client hands its model in this text, as it does when the user names one. */
export function injectedSkill(part: Part): string | null {
  if (part.type !== 'text') return null;
  return CLIENT_PROFILES.map(({ injected_skill }) => injected_skill?.exec(part.text)?.[1]).find(Boolean) ?? null;
}

export interface HandedSkill {
  skill: string;
  /** The person named it. Otherwise a tool call of the reply before asked for it. */
  typed: boolean;
  seen: SeenText;
}

/** The skills in the messages that follow a reply. One goes by the name that it was asked for, and else by its folder's. */
export function handedSkills(messages: readonly Message[]): HandedSkill[] {
  const handed: HandedSkill[] = [];
  const launched: string[] = [];
  let command: { name: string; arguments?: string } | undefined;
  let followsResult = false;
  for (const part of messages.flatMap(({ role, parts }) => (role === 'user' || role === 'tool' ? parts : []))) {
    if (part.type === 'tool_result') {
      followsResult = true;
      launched.push(...(LAUNCHED.exec(part.text)?.slice(1) ?? []));
    }
    if (part.type !== 'text') continue;
    const [named, injected] = [COMMAND.exec(part.text)?.[1], injectedSkill(part)];
    if (named) command = { name: named, arguments: /<command-args>(.*)<\/command-args>/s.exec(part.text)?.[1]?.trim() };
    if (!injected && !isTyped(part)) continue;
    const asked = launched.shift();
    const name = asked ?? (injected && (command?.name ?? injected));
    const typed = !asked && (command !== undefined || !followsResult);
    if (name) handed.push({ skill: trafficName(name), typed, seen: unwrapSkill(part.text, command?.arguments) });
    else followsResult = false;
    if (!asked) command = undefined;
  }
  return handed;
}
