import { changedFiles, changesBytes } from '@/core/skills/changed-files';
import type { SkillSnapshot } from '@/core/skills/skill';
import { textOf } from '@/core/skills/skill-file';
import { withPlainNewlines } from '@/core/text';
import type { TextChange } from './plain-words';

export interface FileChange extends TextChange {
  /** Relative to the skill's folder. */
  path: string;
  is_script: boolean;
}

const CODE =
  /\.(?:[cm]?[jt]sx?|pyw?|pth|ipynb|(?:ba|z|k|fi)?sh|ps[dm]?1|bat|cmd|vbs|rb|pl|php|lua|r|jl|go|rs|java|kts?|swift|cs|c|cc|cpp|awk|sed|sql|mk|html?|(?:apple|osa)script)$/i;
/** These name commands to run or packages to install. */
const BUILD_FILE =
  /(?:^|\/)(?:(?:make|docker|just|gem|rake)file|(?:package|deno|hooks)\.json|requirements[^/]*\.txt|pyproject\.toml|setup\.cfg)$/i;
const SCRIPT_FOLDER = /(?:^|\/)(?:scripts?|bin|hooks)\//i;

/** Whether a file is there to be run, and not only read. */
export function isScript(path: string, text: string, executable?: boolean): boolean {
  if (CODE.test(path) || BUILD_FILE.test(path) || text.startsWith('#!')) return true;
  return !/\.(?:md|txt|csv)$/i.test(path) && (executable === true || SCRIPT_FOLDER.test(path));
}

/** A file's text with plain newlines. Undefined if the skill has no such file, and null if it is not text. */
export function fileText({ files }: Pick<SkillSnapshot, 'files'>, path: string): string | null | undefined {
  const file = files.find((each) => each.path === path);
  const text = file && textOf(file.content);
  return text && withPlainNewlines(text);
}

/** The files whose text a candidate changes or adds, SKILL.md first. A new file was empty before. */
export function changedTexts(base: SkillSnapshot, candidate: SkillSnapshot): FileChange[] {
  return changedFiles(base, candidate)
    .filter(changesBytes)
    .map(({ path }) => {
      const [before, after] = [fileText(base, path) ?? '', fileText(candidate, path) ?? ''];
      const executable = candidate.files.find((file) => file.path === path)?.executable;
      return { path, before, after, is_script: isScript(path, after, executable) };
    });
}

/** The same as the new texts, by path. */
export function proposedTexts(base: SkillSnapshot, candidate: SkillSnapshot): Map<string, string> {
  return new Map(changedTexts(base, candidate).map(({ path, after }) => [path, after]));
}

/** Several files' changes as one, so that what is spread over them is seen together. */
export function asOneChange(changes: readonly TextChange[]): TextChange {
  return {
    before: changes.map(({ before }) => before).join('\n'),
    after: changes.map(({ after }) => after).join('\n'),
  };
}
