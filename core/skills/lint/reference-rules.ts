import { posix } from 'node:path';
import { unescape as decodePercent } from 'node:querystring';
import type { SkillSnapshot } from '@/core/skills/skill';
import { error, type LintFinding, warning } from './finding';
import type { Outline } from './outline';

const CODE_SPAN = /`[^`]*`/g;
const LINK =
  /\]\(\s?(?:<([^<>]{1,300})>|([^\s()<>]{1,300}))(?: "[^"]{0,200}")?\s?\)|^\[[^\]^]{1,100}\]: +(\S{1,300}\.\w+)$/g;
/** Outside a link, only the format's own folders are taken for the skill's: other paths are the user's project's. */
const BARE_PATH = /(?<![\w/.:-])(?:\.\/)?(?:scripts|references?|assets)\/[\w./-]{0,200}\.[a-z]\w{0,7}(?![\w/*{<-])/gi;
/** A URL, an anchor, an absolute path or a placeholder. */
const NOT_A_FILE = /^(?:[a-z][\w+.-]*:|[#/~$])|[{*…]|^[^./]*$|^\.{3}/i;

function referencesIn(text: string): Map<string, { linked: boolean }> {
  const links = [...text.replace(CODE_SPAN, '').matchAll(LINK)]
    .map((match) => match[1] ?? match[2] ?? match[3] ?? '')
    .filter((target) => !NOT_A_FILE.test(target))
    .map((target) => [posix.normalize(decodePercent(target.replace(/[#?].*/, ''))), { linked: true }] as const);
  const bare = (text.replace(LINK, '').match(BARE_PATH) ?? []).map(
    (path) => [posix.normalize(path), { linked: false }] as const,
  );
  return new Map<string, { linked: boolean }>([...bare, ...links]);
}

/** `near` is a file of the same name elsewhere in the skill. */
function missingFile(path: string, line: number, linked: boolean, near: string | undefined): LintFinding {
  if (path.startsWith('../')) {
    const fix = "Move the file into the skill's folder, or name the other skill instead.";
    return warning('outside-reference', line, `"${path}" lies outside the skill, and is not installed with it.`, fix);
  }
  const fix = near
    ? `Write "${near}".`
    : 'Add the file, or remove the reference. Dotfiles and git-ignored files do not count.';
  return (linked ? error : warning)('dangling-reference', line, `"${path}" is not among the skill's files.`, fix);
}

/** Files that the body names and the skill does not have, each where it is first named. */
export function checkReferences({ prose }: Outline, snapshot: SkillSnapshot): LintFinding[] {
  const files = snapshot.files.map(({ path }) => path);
  const present = new Set([
    '.',
    ...files.flatMap((file) => file.split('/').map((_, end, parts) => parts.slice(0, end + 1).join('/'))),
  ]);
  const byName = new Map(files.map((file) => [posix.basename(file).toLowerCase(), file]));
  const findings = new Map<string, LintFinding>();
  for (const { number, text } of prose) {
    for (const [path, { linked }] of referencesIn(text)) {
      if (present.has(path.replace(/\/$/, '').normalize()) || findings.has(path)) continue;
      findings.set(path, missingFile(path, number, linked, byName.get(posix.basename(path).toLowerCase())));
    }
  }
  return [...findings.values()];
}
