import { isUtf8 } from 'node:buffer';
import { basename, dirname } from 'node:path';

export const SKILL_FILE = 'SKILL.md';

/** A file's text without its byte order mark, or null if it is not UTF-8 text. */
export function textOf(content: Uint8Array): string | null {
  return isUtf8(content) && !content.includes(0) ? new TextDecoder().decode(content) : null;
}

/** The folder of a SKILL.md. A skill that is one file under another name has no folder, and is that file. */
export function skillRoot(path: string): string {
  return basename(path) === SKILL_FILE ? dirname(path) : path;
}

/** A skill may be named anything, and still needs one folder of its own. */
export function skillFolderName(name: string): string {
  return name.replace(/^\.|[/\\\0]/g, '-');
}
