import { diffIndices } from 'node-diff3';
import { lineHunks } from '@/core/skills/line-hunks';
import { editOf } from './edits';
import type { FileChange } from './file-changes';
import type { TextChange } from './plain-words';
import type { Edit } from './proposal';

/** Whole texts as edits, to show to proposers. They are never applied: `mergeFiles` moves a change to another base. */
export function editsFromTexts(changes: readonly FileChange[]): Edit[] {
  return changes.flatMap(({ path, before, after }) =>
    lineHunks(before, after).map(({ lines }) => {
      const side = (other: string): string =>
        lines
          .filter((line) => !line.startsWith(other) && !line.startsWith('\\'))
          .map((line) => line.slice(1))
          .join('\n');
      return editOf(path, side('+'), side('-'));
    }),
  );
}

/** The words that a change takes out and puts in. They are the same on another version, and with other spacing. */
export function changedWords({ before, after }: TextChange): string {
  const wordsOf = (text: string): string[] => text.match(/\S+/g) ?? [];
  // The comparison is slow on a long file, so the words that both texts begin and end with stay out of it.
  const [old, next] = [wordsOf(before), wordsOf(after)];
  const shorter = Math.min(old.length, next.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === next[head]) head++;
  while (tail < shorter - head && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
  const middle = (words: string[]): string[] => words.slice(head, words.length - tail);
  const places = diffIndices(middle(old), middle(next)).map(({ buffer1: [at], buffer1Content, buffer2Content }) => {
    // A few words may be a different edit in another place, so they go with the word before them.
    const isShort = buffer1Content.length + buffer2Content.length < 4;
    return [isShort ? old[head + at - 1] : '', buffer1Content, buffer2Content];
  });
  return JSON.stringify(places);
}
