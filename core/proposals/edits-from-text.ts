import { diffIndices } from 'node-diff3';
import { lineHunks } from '@/core/skills/line-hunks';
import type { TextChange } from './plain-words';
import type { Edit } from './proposal';

/** A whole text as edits, to show to proposers. They are never applied: `mergeTexts` moves a change to another base. */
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

/** The words that a change takes out and puts in. They are the same on another version, and with other spacing. */
export function changedWords({ before, after }: TextChange): string {
  const wordsOf = (text: string): string[] => text.match(/\S+/g) ?? [];
  const old = wordsOf(before);
  const places = diffIndices(old, wordsOf(after)).map(({ buffer1: [at], buffer1Content, buffer2Content }) => {
    // A few words may be a different edit in another place, so they go with the word before them.
    const isShort = buffer1Content.length + buffer2Content.length < 4;
    return [isShort ? old[at - 1] : '', buffer1Content, buffer2Content];
  });
  return JSON.stringify(places);
}
