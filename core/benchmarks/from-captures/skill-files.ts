// What recorded calls show of the files in a skill's folder.
import { programsOf } from '@/core/clients/shell-programs';
import { asObject, asText } from '@/core/json';
import type { ToolCall } from '@/core/records/capture';
import { BASH, READ_FILE, READ_SKILL } from '@/core/records/tool-names';
import { skillOfCall, trafficName } from '@/core/skills/loads';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { escapeRegExp } from '@/core/text';
import type { RecordedCall } from './recorded-calls';

type Call = Pick<ToolCall, 'name' | 'arguments'>;

/** The paths within the skill's folder that a call under the built-in agent's names mentions. */
export function filesNamed(call: Call, skill: string): string[] {
  const { file, path, command } = asObject(call.arguments);
  const name = trafficName(skill);
  if (call.name === READ_SKILL)
    return trafficName(skillOfCall(call) ?? '') === name ? [asText(file) || SKILL_FILE] : [];
  const inFolder = new RegExp(`(?:skills|SKILLS_DIR\\}?)/${escapeRegExp(name)}/((?:\\w[\\w.-]*/)*\\w[\\w.-]*)`, 'g');
  const text = (asText(path ?? command) ?? '').replaceAll('\\', '/');
  return [...new Set([...text.matchAll(inFolder)].map(([, found = '']) => found))];
}

/** Whether a call does nothing but show what is in files. */
export function onlyReads({ name, arguments: given }: Call): boolean {
  if (name !== BASH) return name === READ_FILE || name === READ_SKILL;
  const programs = programsOf({ name: 'Bash', arguments: given }) ?? [];
  return programs.length > 0 && programs.every(({ reads }) => reads);
}

const NUMBERED = /^ *\d+(?:\t|→|$)/;
const CLIENT_NOTES = /\n*<system-reminder>.*/s;
const CUT = /characters are left out here|\btruncated\b/;
/** Claude Code stops reading here. */
const MOST_LINES = 2000;

/** The file's text, if the call printed one file from its first line to its last. */
function wholeText({ name, arguments: given, result, error, whole_file }: RecordedCall): string | null {
  const isCat = name === BASH && /^cat +[^\s|;&<>*]+$/.test(asText(asObject(given).command) ?? '');
  const printed = (isCat ? result : whole_file)?.replace(CLIENT_NOTES, '');
  if (!printed || error !== null || CUT.test(printed)) return null;
  const lines = printed.split('\n');
  if (lines.length >= MOST_LINES) return null;
  const text = /^ *1[\t→]/.test(printed) ? lines.map((line) => line.replace(NUMBERED, '')).join('\n') : printed;
  return text.replace(/\n*$/, '\n');
}

/** By path, the skill's files that these calls of one session printed whole before any of them changed that file. */
export function filesShown(calls: readonly RecordedCall[], skill: string): Map<string, string> {
  const [shown, settled] = [new Map<string, string>(), new Set([SKILL_FILE])];
  for (const call of calls) {
    const [path, ...others] = filesNamed(call, skill);
    if (path === undefined || others.length > 0 || settled.has(path)) continue;
    const text = wholeText(call);
    if (text !== null) shown.set(path, text);
    if (text !== null || (call.name !== BASH && !onlyReads(call) && call.error === null)) settled.add(path);
  }
  return shown;
}
