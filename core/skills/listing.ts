import { asObject, asText } from '@/core/json';
import type { ModelRequest } from '@/core/records/capture';
import { SKILL_TOOLS, trafficName } from './loads';

/** How Codex, Skillgauge and the Agent Skills format, and Claude Code open and close their listings. */
const LISTINGS = [
  ['<skills_instructions>', '</skills_instructions>'],
  ['<available_skills>', '</available_skills>'],
  ['The following skills are available', '</system-reminder>'],
] as const;

/** A skill's line in a listing, which every call pays for. */
export function listingEntry({ name, description }: { name: string; description: string }): string {
  return `- ${name}: ${description.replace(/\s+/g, ' ')}`;
}

/** The part of a text that lists skills; empty if there is none. */
export function findListing(text: string): string {
  for (const [opening, closing] of LISTINGS) {
    const start = text.indexOf(opening);
    if (start < 0) continue;
    const end = text.indexOf(closing, start);
    if (end >= 0) return text.slice(start, end + closing.length);
    // Claude Code's log, and its system messages, have the listing without the reminder around it.
    if (!opening.startsWith('<')) return text.slice(start);
  }
  return '';
}

function entriesOf(listing: string): Array<[string, string]> {
  // Codex follows its list with bulleted instructions.
  const list = listing.split(/\n#+ How to use/, 1)[0] ?? '';
  const tagged = list.includes('<skill>');
  return list.split(tagged ? /(?=<skill>)/ : /\n(?=- )/).flatMap((entry): Array<[string, string]> => {
    const name = (tagged ? /<name>([^<]{1,200})</ : /^- (\S{1,200}?)(?:: |:?$)/m).exec(entry)?.[1]?.trim();
    return name ? [[trafficName(name), entry.split(/\n\n|<\/(?:available_skills|system-reminder)>/, 1)[0] ?? '']] : [];
  });
}

/** The skills that a request offers, each with the text of its entry. */
export function listedSkills({ messages, tools }: ModelRequest): Map<string, string> {
  const said = messages.flatMap(({ role, parts }) =>
    parts.flatMap((part) => (role !== 'assistant' && part.type === 'text' ? part.text : [])),
  );
  const described = tools.flatMap(({ name, definition }) => {
    const tool = asObject(definition);
    return SKILL_TOOLS.has(name) ? (asText(tool.description ?? asObject(tool.function).description) ?? []) : [];
  });
  return new Map([...described, ...said].flatMap((text) => entriesOf(findListing(text))));
}
