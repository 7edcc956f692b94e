import { simpleCommands } from './shell-words';

const READER = /(?:^|[\\/])(?:cat|sed|head|tail|nl|less|more|bat|type|Get-Content)$/i;
const SKILL_FILE = /([^\\/]+)[\\/]+SKILL\.md$/;
/** An option, a count, or the lines that `sed` is to print. */
const NO_FILE = /^(?:-|\+?\d+$|[\d,$;p]+$|$)/;
const LONGEST_SCRIPT = 100_000;

export interface SkillRead {
  name: string;
  path: string;
}

function within(folder: string, path: string): string {
  return !folder || /^(?:[/~$]|\w:)/.test(path) ? path : `${folder}/${path.replace(/^\.\//, '')}`;
}

/** The SKILL.md files that a shell command prints, and whether that is all it does. */
export function skillReads(script: string, startFolder = ''): { reads: SkillRead[]; only: boolean } {
  if (!script.includes('SKILL.md')) return { reads: [], only: false };
  const reads: SkillRead[] = [];
  let only = script.length <= LONGEST_SCRIPT;
  let folder = startFolder;
  for (const { words, writes } of simpleCommands(script.slice(0, LONGEST_SCRIPT))) {
    const start = words.findIndex((word) => !/^(?:then|do|else|\{)$/.test(word));
    const [program = '', ...given] = words.slice(Math.max(0, start));
    const edits = program.endsWith('sed') && given.some((word) => /^(?:-[a-zA-Z]*i|--in-place)/.test(word));
    if (program === 'cd') folder = within(folder, given[0] ?? '').slice(-1000);
    else if (writes || edits || !READER.test(program)) only = false;
    else {
      for (const path of given.filter((word) => !NO_FILE.test(word)).map((word) => within(folder, word))) {
        const name = SKILL_FILE.exec(path.slice(-300))?.[1];
        if (name && /^[\p{L}\p{N}_][\p{L}\p{N}_.-]*$/u.test(name)) reads.push({ name, path });
        else only = false;
      }
    }
  }
  return { reads, only };
}

/** The folders from which clients offer skills. A worktree inside a client's folder is none of them. */
const INSTALLED = new RegExp(
  [
    String.raw`(?:^|/)(?:\.(?:agents|claude|codex|gemini|opencode|cursor|copilot)[\w-]*|\.config/(?:opencode|agents)|etc/codex|\$\{?(?:CODEX_HOME|CLAUDE_CONFIG_DIR)[^/]*)/(?!worktrees/)(?:[^/]+/)?(?:skills?|plugins|extensions)/`,
    String.raw`/skills/\.system/`,
    // Codex shortens the folders in its listing to r0, r1 and so on.
    String.raw`(?:^|/)r\d+/[^/]+/SKILL\.md$`,
  ].join('|'),
);

/** The skill whose SKILL.md this is, if it lies in a client's skill or plugin folders. */
export function installedSkill(path: string): string | null {
  const plain = path.slice(-1000).replace(/[\\/]+/g, '/');
  return (INSTALLED.test(plain) && SKILL_FILE.exec(plain)?.[1]) || null;
}

/** The lines that a script's commands print. They are all of them unless `head`, `tail` or `sed` chooses some. */
export function printedLines(script: string): { first: number; last: number } {
  const commands = simpleCommands(script.slice(0, LONGEST_SCRIPT));
  const ranges = commands.flatMap(({ words: [program = '', ...given] }): [number, number][] => {
    const count = Number(/(?:^| )(?:-n ?|--lines[= ]|-)\+?(\d+)/.exec(given.join(' '))?.[1] ?? 10);
    if (program.endsWith('head')) return [[1, given.some((word) => /^(?:-c|--bytes)/.test(word)) ? 0 : count]];
    if (program.endsWith('tail')) return [[given.includes('+1') ? 1 : 2, Infinity]];
    if (!program.endsWith('sed')) return [];
    const [, first = 1, last = 0] = given.map((word) => /^(\d+),(\d+|\$)p$/.exec(word)).find(Boolean) ?? [];
    return [[Number(first), last === '$' ? Infinity : Number(last)]];
  });
  return {
    first: ranges.length > 0 ? Math.min(...ranges.map(([first]) => first)) : 1,
    // Of several ranges, the output does not tell whether any was cut short.
    last: ranges.length > 1 ? 0 : (ranges[0]?.[1] ?? Infinity),
  };
}
