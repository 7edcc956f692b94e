import { FAILSAFE_SCHEMA, load } from 'js-yaml';
import { asObject, type JsonObject } from '@/core/json';
import { excerpt, storableText } from '@/core/text';
import type { SkillDocument } from './skill';

const NAME_LENGTH = 200;
export const DESCRIPTION_LENGTH = 1024;
/** The size that the Agent Skills format advises for a skill's instructions. */
export const ADVISED_TOKENS = 5000;
export const ADVISED_LINES = 500;

/**
 * Reads any SKILL.md. What the frontmatter leaves out comes from the heading and the first paragraph.
 * `folderName` is used where the text gives no name fit for a skill.
 */
export function parseSkill(text: string, folderName: string): SkillDocument {
  const { fields, body } = splitFrontmatter(text.replace(/\r\n?/g, '\n'));
  const heading = /^# +(.*)/m.exec(body)?.[1]?.trim() ?? '';
  const name = field(fields, 'name') ?? (/^[a-z0-9][a-z0-9_-]*$/.test(heading) ? heading : folderName);
  const description = field(fields, 'description') ?? excerpt(firstParagraph(body) ?? heading, DESCRIPTION_LENGTH);
  return { name: storableText(excerpt(name, NAME_LENGTH)), description: storableText(description), body };
}

export interface SplitSkill {
  /** The lines between the fences. */
  lines: string[];
  fields: JsonObject;
  /** There is frontmatter, and all of it is YAML. */
  well_formed: boolean;
  body: string;
}

/** `text` has plain newlines. */
export function splitFrontmatter(text: string): SplitSkill {
  const all = text.trimStart().split('\n');
  const isFence = (line: string | undefined): boolean => line?.trimEnd() === '---';
  const end = isFence(all[0]) ? all.findIndex((line, index) => index > 0 && isFence(line)) : -1;
  if (end < 0) return { lines: [], fields: {}, well_formed: false, body: text };
  const lines = all.slice(1, end);
  const whole = tryYaml(lines.join('\n'));
  return {
    lines,
    fields: whole ?? readFields(lines),
    well_formed: whole !== null,
    body: all.slice(end + 1).join('\n'),
  };
}

/** Frontmatter with no end, as in a file that is saved while it is being typed. */
export function isUnclosed(text: string): boolean {
  return /^---[ \t]*\r?\n[\w-]+:/.test(text) && !/\n---[ \t]*\r?$/m.test(text);
}

function tryYaml(text: string): JsonObject | null {
  try {
    // Failsafe, so that `name: 007` stays text.
    return asObject(load(text, { schema: FAILSAFE_SCHEMA }));
  } catch {
    return null;
  }
}

/** Where the whole is not YAML (a colon in a description, most often), each key is read alone, as plain text at worst. */
function readFields(lines: string[]): JsonObject {
  const entries = lines.join('\n').split(/\n(?=[\w-]+:)/);
  const fields: JsonObject = {};
  for (const key of ['name', 'description']) {
    const entry = entries.find((candidate) => candidate.toLowerCase().startsWith(`${key}:`));
    if (entry === undefined) continue;
    const plain = entry.slice(key.length + 1).replace(/\s+/g, ' ');
    fields[key] = field(tryYaml(entry) ?? {}, key) ?? plain.trim().replace(/^[>|][+-]? |^(["'])(.*)\1$/, '$2');
  }
  return fields;
}

function field(fields: JsonObject, key: string): string | undefined {
  const value = fields[key] ?? Object.entries(fields).find(([name]) => name.toLowerCase() === key)?.[1];
  // `description: [Draft]` is a list to YAML, and text to its author.
  const parts = [value].flat().filter((part) => typeof part === 'string');
  return parts.join(', ').trim() || undefined;
}

/** Headings, rules, lists, tables, tags, badges and `**Key**: value` lines say nothing of what a skill is for. */
const NOT_PROSE = /^(?:$|#|[-=*_]{3}|[-*+] |\d+\. |[|<]|\[?!\[|\*\*[^*]+(?:\*\*:|:\*\*))/;

function firstParagraph(body: string): string | undefined {
  const paragraph: string[] = [];
  let fenced = false;
  for (const line of body.split('\n').map((raw) => raw.trim())) {
    const fence = line.startsWith('```');
    if (fence) fenced = !fenced;
    if (!fence && !fenced && !NOT_PROSE.test(line)) paragraph.push(line.replace(/^> ?/, ''));
    else if (paragraph.length > 0) break;
  }
  return paragraph.length > 0 ? paragraph.join(' ') : undefined;
}
