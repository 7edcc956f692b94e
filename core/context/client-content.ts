// What a coding client puts in a prompt by itself is not the team's to change, so the audit gives no advice about it.
import { isTyped } from '@/core/captures/user-prompts';
import { scriptCalls } from '@/core/clients/codex-script';
import { CLIENT_PROFILES, meaningsOf } from '@/core/clients/profiles';
import { simpleCommands } from '@/core/clients/shell-words';
import { asText } from '@/core/json';
import type { ModelRequest } from '@/core/records/capture';
import { excerpt } from '@/core/text';
import { serverOfTool } from './tool-server';

const CLIENT_PROMPT =
  /^\s*You are (?:Claude Code|a Claude agent|Codex|Gemini CLI|opencode|a coding agent running in the Codex|an interactive (?:CLI|agent))/i;
/** An agent that offers this many of one client's tools by name is that client. */
const TELLING_TOOLS = 5;

export function isFromCodingClient({ messages, tools }: ModelRequest): boolean {
  const system = messages.flatMap(({ role, parts }) => (role === 'system' ? parts : []));
  return (
    system.some((part) => part.type === 'text' && CLIENT_PROMPT.test(part.text)) ||
    CLIENT_PROFILES.some(
      (profile) => tools.filter(({ name }) => Object.hasOwn(profile.tools, name)).length >= TELLING_TOOLS,
    )
  );
}

/** A client's own reminders are short. One with more characters than this passes on something of the team's. */
const LONGEST_REMINDER = 8000;
const TEAMS_OWN = /\b(?:CLAUDE|AGENTS|GEMINI)\.md\b|claudeMd|<user_instructions|\bhook\b/;

/** A reminder, a notice or a summary. The team's instruction files and its hooks' output come the same way, but are its own. */
export function isClientText(text: string): boolean {
  const opening = text.slice(0, 400);
  const passesOn = text.length > LONGEST_REMINDER && opening.includes('<system-reminder>');
  return !isTyped({ type: 'text', text }) && !TEAMS_OWN.test(opening) && !passesOn;
}

/** What a team could change to make a result smaller. */
export interface ResultSource {
  kind: 'tool' | 'file' | 'command';
  name: string;
}

const NO_OUTPUT = /^(?:cd|export|set|source|echo|printf|mkdir|sleep|true|pwd|for|do|done|if|then|else|fi|#.*)$/;
const WRAPPER = /^(?:\w+=.*|sudo|time|env|timeout|\d+[smh]?)$/;
const PRINTS_FILE = /^(?:cat|sed|head|tail|nl|bat|type|Get-Content)$/;
/** Programs whose first argument is what they look for or work on, and no subcommand. */
const NO_SUBCOMMAND = /^(?:rg|e?grep|find|fd|ls|tree|diff|jq|awk|wc|curl|wget)$/;

/** The end of the path, which is the same in every checkout. */
function fileSource(path: string): ResultSource {
  return { kind: 'file', name: excerpt(path.split(/[\\/]/).filter(Boolean).slice(-2).join('/'), 100) };
}

function commandSource(script: string): ResultSource | null {
  for (const { words } of simpleCommands(script.slice(0, 2000))) {
    const start = words.findIndex((word) => !WRAPPER.test(word));
    const [path = '', ...rest] = start < 0 ? [] : words.slice(start);
    const program = path.split(/[\\/]/).at(-1) ?? '';
    if (!program || NO_OUTPUT.test(program)) continue;
    if (PRINTS_FILE.test(program)) {
      const file = rest.findLast((word) => /^[^-].*\.\w+$/.test(word));
      return file ? fileSource(file) : null;
    }
    const end = NO_SUBCOMMAND.test(program) ? 0 : rest.findIndex((word) => !/^[a-z][a-z:-]*$/.test(word));
    // `git diff main` is `git diff`, while `npm run lint` and `gh pr view` need their third word.
    const depth = /^(?:run|exec)$/.test(rest[0] ?? '') || /^(?:gh|glab|aws|gcloud|az)$/.test(program) ? 2 : 1;
    const subcommand = rest.slice(0, end < 0 ? depth : Math.min(end, depth));
    return { kind: 'command', name: excerpt([program, ...subcommand].join(' '), 100) };
  }
  return null;
}

/**
 * A team can change its own tools and its MCP servers. It cannot change a client's, but it can change the file that
 * such a tool read or the command that it ran. Null for any other of a client's tools.
 */
export function resultSource(call: { name: string; arguments?: unknown }, inClient: boolean): ResultSource | null {
  if (!inClient || serverOfTool(call.name)) return call.name === 'unknown' ? null : { kind: 'tool', name: call.name };
  const [inner, ...more] = scriptCalls(call);
  if (inner) return more.length === 0 ? resultSource(inner, true) : null;
  const [meaning] = CLIENT_PROFILES.flatMap((profile) => meaningsOf(profile, call));
  const [path, command] = [asText(meaning?.arguments.path), asText(meaning?.arguments.command)];
  if (meaning?.name === 'read_file' && path) return fileSource(path);
  return meaning?.name === 'bash' && command ? commandSource(command) : null;
}
