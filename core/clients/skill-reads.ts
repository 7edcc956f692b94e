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
