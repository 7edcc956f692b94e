import { lineHunks } from '@/core/skills/line-hunks';
import type { TextChange } from './plain-words';
import type { Edit } from './proposal';

/** A reviewer's own text as edits, so that it can be rebased and shown to proposers like any other. */
export function editsFromText({ before, after }: TextChange): Edit[] {
  return lineHunks(before, after).map(({ lines }) => {
    const side = (other: string): string =>
      lines
        .filter((line) => !line.startsWith(other) && !line.startsWith('\\'))
        .map((line) => line.slice(1))
        .join('\n');
    return { find: side('+'), replace: side('-') };
  });
}
