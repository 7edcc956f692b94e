import { SkillgaugeError } from '@/core/errors';

export interface GitSource {
  /** A URL, or a path on this machine. */
  url: string;
  local: boolean;
  ref: string;
  /** The folder of the repository to look in; empty for all of it. */
  folder: string;
  /** What a skill at the repository's root is called if it has no name. */
  name: string;
}

/** No user or host may start with a dash, which ssh would take for an option. */
const REMOTE = /^(?:(?:https?|ssh|git):\/\/(?:\w[^@/\s]*@)?[\w[]|file:\/\/|(?:\w[\w.-]*@)?\w[\w.-]+:(?![:-]|\/\/))/;
const BROWSED = /^(https:\/\/github\.com\/[^/]+\/[^/]+)\/(?:tree|blob)\/([^/]+)\/?(.*?)(?:\/?SKILL\.md|\/)?$/;

/** Reads what a user typed after `skills install`. What git would take for an option or a program is refused. */
export function parseGitSource(typed: string, givenRef?: string): GitSource {
  const [, repository, branch, folder = ''] = BROWSED.exec(typed) ?? [];
  const url = repository ?? typed;
  const local = !REMOTE.test(url);
  if (/^$|^-|\p{Cc}/u.test(url) || (local && /^[^/\\]{2,}:/.test(url))) {
    throw new SkillgaugeError(
      'invalid',
      'Give an https, ssh, git or file URL, or the path of a repository on this machine.',
    );
  }
  const ref = givenRef ?? branch ?? 'HEAD';
  if (!/^[\p{L}\p{N}_][^\s:*?[\\^~]*$/u.test(ref)) {
    throw new SkillgaugeError('invalid', `"${ref}" is not the name of a branch, a tag or a commit.`);
  }
  const name =
    url
      .split(/[/\\:]/)
      .findLast((part) => !['', '.git'].includes(part))
      ?.replace(/\.git$/, '') ?? 'skill';
  return { url, local, ref, folder, name };
}
