import { asText } from '@/core/json';
import type { ToolCall } from '@/core/records/capture';
import { CLIENT_PROFILES, meaningsOf } from './profiles';
import { simpleCommands } from './shell-words';

const LONGEST_SCRIPT = 10_000;

const wordSet = (words: string): Set<string> => new Set(words.split(' '));

/** Words that may stand before a program's name. */
const PREFIXES = wordSet('sudo env time timeout nohup exec xargs if then else elif do while until ! { npx bunx uvx');
/** These only prepare for another program. */
const SETUP = wordSet('cd pushd popd export set unset echo printf true sleep for done fi } mkdir');
const INTERPRETER = /^(?:(?:ba|z)?sh|source|\.|python[\d.]*|node|tsx|bun|deno|ruby|perl|uv|pwsh)$/;
const SKILL_FILE = /(?:^|[\\/])skills[\\/](?:\.system[\\/])?([\w.-]{1,100})[\\/]\S/;
const READERS = wordSet(
  'cat sed nl head tail rg grep egrep ag find fd ls wc diff cmp awk jq sort uniq cut tr stat test [ [[ which type command pgrep lsof pwd',
);
const GIT_READERS = wordSet('diff show log grep blame status');

/** The clients' tools that give a command's output. */
export const SHELL_TOOLS: readonly string[] = [
  ...CLIENT_PROFILES.flatMap((profile) =>
    Object.keys(profile.tools).filter((name) => meaningsOf(profile, { name })[0]?.name === 'bash'),
  ),
  ...wordSet('write_stdin BashOutput TaskOutput PowerShell run_terminal_cmd execute_command'),
];

export function isShellTool(name: string | null): boolean {
  return SHELL_TOOLS.includes(name ?? '');
}

export interface Program {
  /** Without its folder. */
  name: string;
  /** The first argument, if it is a plain word, as `push` is of `git`. */
  subcommand: string | null;
  /** It only prints or searches what is there. */
  reads: boolean;
  /** The file that it runs: the program as it was written, or an interpreter's first argument. */
  script: string;
  /** The skill whose script it runs. */
  skill: string | null;
}

function programOf(words: string[]): Program | [] {
  const start = words.findIndex((word) => !PREFIXES.has(word) && !/^(?:\w+=|-|\d+\w?$)/.test(word));
  const [path = '', ...rest] = start < 0 ? [] : words.slice(start);
  const name = path.split(/[\\/]/).at(-1) ?? '';
  if (!name || SETUP.has(name)) return [];
  const first = name === 'git' && rest[0] === '-C' ? rest[2] : rest[0];
  const subcommand = /^[a-z][a-z:-]{0,30}$/.test(first ?? '') ? (first ?? null) : null;
  const script = INTERPRETER.test(name) ? rest.find((word) => !word.startsWith('-') && word !== 'run') : path;
  return {
    name,
    subcommand,
    reads: READERS.has(name) || (name === 'git' && GIT_READERS.has(subcommand ?? '')),
    script: script ?? '',
    skill: SKILL_FILE.exec(script ?? '')?.[1] ?? null,
  };
}

/** The programs that a call of any client's shell runs, in order. Null for another tool's call. */
export function programsOf(call: Pick<ToolCall, 'name' | 'arguments'>): Program[] | null {
  for (const profile of CLIENT_PROFILES) {
    const shell = meaningsOf(profile, call).find(({ name }) => name === 'bash');
    const script = (asText(shell?.arguments.command) ?? '').slice(0, LONGEST_SCRIPT).replaceAll('\\\n', ' ');
    if (shell) return simpleCommands(script).flatMap(({ words }) => programOf(words));
  }
  return null;
}
