/** Insertions, deletions, substitutions and swaps of neighbours. */
function editDistance(a: string, b: string): number {
  const rows: number[][] = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  const at = (i: number, j: number): number => rows[i]?.[j] ?? Number.POSITIVE_INFINITY;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : Number.POSITIVE_INFINITY;
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]), swap));
    }
  }
  return at(a.length, b.length);
}

function letters(word: string): string {
  return word
    .slice(0, 100)
    .toLowerCase()
    .replace(/[-_\s]/g, '');
}

/** The known word that `typed` is most likely a slip for, if any is near enough. */
export function closestWord(typed: string, known: readonly string[]): string | null {
  const word = letters(typed);
  const near = known
    .map((candidate) => ({ candidate, other: letters(candidate), distance: editDistance(word, letters(candidate)) }))
    .filter(({ other, distance }) => {
      const overlaps = Math.min(word.length, other.length) >= 4 && (other.includes(word) || word.startsWith(other));
      return overlaps || distance <= Math.max(1, Math.floor(word.length / 3));
    });
  return near.sort((a, b) => a.distance - b.distance)[0]?.candidate ?? null;
}
