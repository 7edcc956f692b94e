import { asObject, asText, type JsonObject } from '@/core/json';
import type { ToolCall } from '@/core/records/capture';
import { escapeRegExp } from '@/core/text';
import { scriptOf } from './shell-words';

/** A call in the built-in agent's terms. */
export interface Meaning {
  name: 'read_skill' | 'bash' | 'read_file' | 'write_file' | 'edit_file';
  arguments: JsonObject;
}

/** What one coding agent's tools mean, whether its calls come from the gateway, from its log or from a trial. */
export interface ClientProfile {
  /** By the client's name for a tool. One patch can mean several calls. */
  tools: Record<string, (input: unknown) => Meaning[]>;
  /** It has no skill tool, so its model reads a skill's file with the shell. */
  loads_by_reading?: true;
  /** Finds the skills that a user's message loads by naming them. */
  typed_skill?: RegExp;
  /** Finds the name in the message with which the client hands its model a skill that the user named. */
  injected_skill?: RegExp;
  /** Its name for a tool of an MCP server, but for the punctuation that it replaces. */
  mcpName(server: string, tool: string): string;
  /** Finds the server at the start of such a name. */
  mcp_prefix?: RegExp;
  /** How a result opens when the client itself reports a failure. */
  failure: RegExp;
  /** The result of a call that the person refused. The first group is their reason, if they gave one. */
  refusal?: RegExp;
  /** The message with which it tells its model that the person stopped it. */
  interruption?: RegExp;
  /** The result of a call that was cut short because the person stopped the turn. */
  stopped?: RegExp;
  /** How a message or a system prompt opens with which it calls the model for itself, as for a summary or a title. */
  side_call?: RegExp;
  /** How the summary opens with which it replaces a long history. */
  compaction?: RegExp;
  /** The exit code that the result of its shell tool states, if any. */
  exitCode?(result: string): string | undefined;
  /** A text of its history, less what it writes anew when it resumes a session. */
  lastingText?(text: string): string;
  /** A result without what the client wrapped it in. */
  unwrap?(result: string): string;
}

/** `keys` gives the client's name for each of the built-in agent's arguments. */
function means(name: Meaning['name'], keys: Record<string, string>): (input: unknown) => Meaning[] {
  return (input) => {
    const given = Object.entries(keys).map(([ours, theirs]) => [ours, asObject(input)[theirs]]);
    return [{ name, arguments: Object.fromEntries(given.filter(([, value]) => value !== undefined)) }];
  };
}

function shell(input: unknown): Meaning[] {
  const { cmd, command = cmd } = asObject(input);
  return [{ name: 'bash', arguments: { command: Array.isArray(command) ? scriptOf(command) : command } }];
}

/** OpenAI's patch format, which adds, changes and deletes several files at once. */
function patch(input: unknown): Meaning[] {
  const text = asText(input) ?? asText(asObject(input).input ?? asObject(input).patchText) ?? '';
  return text.split(/^(?=\*\*\* (?:Add File|Update File|Delete File|End Patch))/m).flatMap((section): Meaning[] => {
    const [head = '', ...lines] = section.split('\n');
    const [, verb, path] = /^\*\*\* (\w+) File: (.+)/.exec(head.trim()) ?? [];
    if (!path) return [];
    if (verb !== 'Add') return [{ name: 'edit_file', arguments: { path, patch: section } }];
    const content = lines.flatMap((line) => (line.startsWith('+') ? `${line.slice(1)}\n` : [])).join('');
    return [{ name: 'write_file', arguments: { path, content } }];
  });
}

function openingWith(...texts: string[]): RegExp {
  return new RegExp(`^\\s*(?:${texts.map(escapeRegExp).join('|')})`);
}

/** opencode's. The reply is the session's title. */
export const TITLE_REQUEST = 'Generate a title for this conversation:\n';

const CODEX_HEADER = /^(?:Exit code|Command: |Chunk ID: |Wall time: |Process exited)/;
const GEMINI_FOOTER = /(?:^|\n)Exit Code: (-?\d+)(?:\n(?:Signal|Background PIDs|Process Group PGID): [^\n]*)*\s*$/;
const [UNTRUSTED, UNTRUSTED_END] = ['<untrusted_context>\n', '\n</untrusted_context>'];
/** What Claude Code adds for its model after a person's reason. */
const CLIENT_NOTE = /\n(?:<system-reminder>|Note: The user's next message).*/s;
const GEMINI_LONGEST_NAME = 63;

export const PROFILES: Record<ClientName, ClientProfile> = {
  'claude-code': {
    tools: {
      Skill: (input) => {
        const { command, name = command, skill = name } = asObject(input);
        return [{ name: 'read_skill', arguments: { name: skill } }];
      },
      Bash: shell,
      Read: means('read_file', { path: 'file_path' }),
      Write: means('write_file', { path: 'file_path', content: 'content' }),
      Edit: means('edit_file', { path: 'file_path', find: 'old_string', replace: 'new_string' }),
      MultiEdit: means('edit_file', { path: 'file_path', edits: 'edits' }),
    },
    typed_skill: /^\/(\S+)/g,
    injected_skill: /^Base directory for this skill: [^\n]{0,1000}[\\/]([^\\/\r\n]{1,200})/,
    mcpName: (server, tool) => `mcp__${server}__${tool}`,
    mcp_prefix: /^mcp__(.+?)__(?=.)/,
    failure: /^<tool_use_error>/,
    refusal:
      /^(?:The user doesn't want to (?:proceed with this tool use|take this action right now)\.|Permission for this tool use was denied\.(?=[^\n]{0,400}The user (?:said:|declined it)))(?:[^\n]{0,400}?[Tt]he user said:\s*(.*))?/s,
    // The form "… for tool use" only follows a refusal.
    interruption: /^\[Request interrupted by user\]/,
    side_call: openingWith(
      'CRITICAL: Respond with TEXT ONLY',
      'Your task is to create a detailed summary of th',
      '[SUGGESTION MODE: ',
      'The user stepped away and is coming back. Recap',
      '<system-reminder>This is a side question from the user.',
      'Describe your most recent action in 3-5 words',
      'You are now acting as the memory ',
      'Perform a web search for the query: ',
    ),
    compaction: /^This session is being continued from a previous conversation/,
    exitCode: (result) => /^Exit code (-?\d+)[^\S\n]*(?:\n|$)/.exec(result)?.[1],
  },
  codex: {
    tools: { exec_command: shell, shell_command: shell, shell, local_shell: shell, apply_patch: patch },
    loads_by_reading: true,
    typed_skill: /\$([\w:-]+)/g,
    injected_skill: /^<skill>\s*<name>([^<]{1,200})<\/name>/,
    mcpName: (server, tool) => `mcp__${server}__${tool}`,
    failure:
      /^(?:tool call error|apply_patch verification failed|(?:exec_command|write_stdin) failed|failed to parse function arguments|unsupported (?:custom tool )?call: |Script failed\nWall time)/,
    refusal:
      /^(?:(?:exec command|patch) rejected by user|user (?:cancelled|rejected) MCP tool call|\w+ failed[^\n]{0,2000}rejected by user(?! approval settings))/,
    interruption: /^<turn_aborted>/,
    stopped: /^(?:Wall time: [\d.]+ seconds\n)?aborted by user(?: after [\d.]+s)?$/,
    side_call: openingWith('You are performing a CONTEXT CHECKPOINT COMPACTION'),
    compaction: /^Another language model started to solve this problem/,
    exitCode(result) {
      const header = CODEX_HEADER.test(result) ? (result.slice(0, 20_000).split(/^Output:/m, 1)[0] ?? '') : '';
      return /^(?:Exit code:|Process exited with code) (-?\d+)\s*$/m.exec(header)?.[1];
    },
  },
  gemini: {
    tools: {
      activate_skill: means('read_skill', { name: 'name' }),
      run_shell_command: shell,
      read_file: means('read_file', { path: 'file_path' }),
      write_file: means('write_file', { path: 'file_path', content: 'content' }),
      replace: means('edit_file', { path: 'file_path', find: 'old_string', replace: 'new_string' }),
    },
    mcpName(server, tool) {
      const name = `${server}_${tool}`.replace(/^(?:mcp_)?/, 'mcp_');
      return name.length > GEMINI_LONGEST_NAME ? `${name.slice(0, 30)}...${name.slice(-30)}` : name;
    },
    mcp_prefix: /^mcp_([^_]+)_(?=.)/,
    failure: /^\[Operation Cancelled\]/,
    // In a request, a result with an error is JSON, and may have the output so far ahead of it.
    refusal: /^(?:\{"error":")?\[Operation Cancelled\] Reason: User (?:did not allow|denied)/,
    stopped:
      /^(?:\{(?:"output":.*,)?"error":")?\[Operation Cancelled\] (?:Reason: )?(?:User cancelled|Operation cancelled)/,
    side_call: openingWith(
      'You are a specialized Task Routing AI',
      'You are a specialized system component responsible for distilling chat history',
      'Analyze *only* the content and structure of your immediately preceding response',
      "Summarize the user's primary intent or goal in this conversation",
    ),
    compaction: /^\s*(?:<scratchpad>.*?<\/scratchpad>\s*)?(?:```\w*\s*)?<state_snapshot>/s,
    exitCode: (result) => GEMINI_FOOTER.exec(result.slice(-400))?.[1],
    // It opens a conversation with the date and a listing of the folder.
    lastingText: (text) =>
      text.startsWith('<session_context>') ? (/temporary directory is: .*/.exec(text)?.[0] ?? '') : text,
    unwrap: (result) =>
      result.startsWith(UNTRUSTED) && result.endsWith(UNTRUSTED_END)
        ? result.slice(UNTRUSTED.length, -UNTRUSTED_END.length)
        : result,
  },
  // It tells its model no exit code: only its events and its log have them.
  opencode: {
    tools: {
      skill: means('read_skill', { name: 'name' }),
      bash: shell,
      read: means('read_file', { path: 'filePath' }),
      write: means('write_file', { path: 'filePath', content: 'content' }),
      edit: means('edit_file', { path: 'filePath', find: 'oldString', replace: 'newString' }),
      apply_patch: patch,
    },
    typed_skill: /^\/(\S+)/g,
    injected_skill:
      /\nBase directory for this skill: [^\n]{0,1000}[\\/]([^\\/\n]{1,200})\nRelative paths in this skill/,
    mcpName: (server, tool) => `${server}_${tool}`,
    failure: /^The arguments provided to the tool are invalid: /,
    refusal:
      /^(?:Error: )?The user rejected permission to use this specific tool call(?: with the following feedback: (.*))?/s,
    stopped: /^(?:Error: )?(?:Tool execution aborted|\[Tool execution was interrupted\])$/,
    side_call: openingWith(
      TITLE_REQUEST,
      'Here is the conversation so far:\n\n<conversation>',
      'Provide a detailed prompt for continuing our conversation above.',
    ),
  },
};

/** For real traffic, which does not say which client it comes from. */
export const CLIENT_PROFILES: readonly ClientProfile[] = Object.values(PROFILES);

/** Null unless the result says that the person refused the call, which is a signal and no failure of the tool. */
export function refusalIn(result: string): { reason: string } | null {
  for (const { refusal } of CLIENT_PROFILES) {
    const found = refusal?.exec(result);
    if (found) return { reason: (found[1] ?? '').replace(CLIENT_NOTE, '').trim() };
  }
  return null;
}

/** Whether the result says that the person stopped the turn while the call ran, which is no failure of the tool. */
export function wasStopped(result: string): boolean {
  return CLIENT_PROFILES.some(({ stopped }) => stopped?.test(result));
}

/** Empty for a tool that the built-in agent does not have. */
export function meaningsOf({ tools }: ClientProfile, call: { name: string; arguments?: unknown }): Meaning[] {
  return (Object.hasOwn(tools, call.name) && tools[call.name]?.(call.arguments)) || [];
}

/** Those of these skills that a user's message loads by naming them. */
export function typedSkills({ typed_skill }: ClientProfile, message: string, skills: string[]): string[] {
  const named = new Set(typed_skill ? [...message.matchAll(typed_skill)].map((match) => match[1]) : []);
  return skills.filter((name) => named.has(name));
}

/** Clients replace different punctuation in the name of an MCP tool. */
export function sameToolName(a: string, b: string): boolean {
  const plain = (name: string): string => name.replace(/[^A-Za-z0-9]+/g, '_');
  return plain(a) === plain(b);
}

/** The error of a command that ended with this code; null for 0, and for no code. */
export function exitError(code: unknown): string | null {
  return code === undefined || code === null || Number(code) === 0 ? null : `Exit code ${code}`;
}

export const CLIENT_NAMES = ['claude-code', 'codex', 'gemini', 'opencode'] as const;

export type ClientName = (typeof CLIENT_NAMES)[number];

export function unansweredCall(id: string | null, name: string, input: unknown): ToolCall {
  return { id, name, arguments: input, result: null, error: null, duration_ms: null, duration_estimated: false };
}
