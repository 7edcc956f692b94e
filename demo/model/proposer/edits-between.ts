import { structuredPatch } from 'diff';
import { newlineOf } from '@/demo/model/text';

export interface Edit {
  find: string;
  replace: string;
}

/** One edit for each run of changed lines, with just enough lines around it that `find` matches once. */
export function editsBetween(before: string, after: string): Edit[] {
  const newline = newlineOf(before);
  for (let context = 0; context < before.split('\n').length; context++) {
    // The last line gets an ending so that a line added after it does not count as changing it.
    const { hunks } = structuredPatch('', '', before.trimEnd() + newline, after.trimEnd() + newline, '', '', {
      context,
    });
    const edits = hunks.map(({ lines }) => ({ find: side(lines, '+'), replace: side(lines, '-') }));
    if (edits.every(({ find, replace }) => occursOnce(find, before) && replace !== '')) return edits;
  }
  return [{ find: before.trim(), replace: after.trim() }];
}

function side(lines: string[], otherMark: string): string {
  return lines
    .filter((line) => !line.startsWith(otherMark))
    .map((line) => line.slice(1))
    .join('\n')
    .trimEnd();
}

function occursOnce(part: string, text: string): boolean {
  return part !== '' && text.indexOf(part) === text.lastIndexOf(part);
}
