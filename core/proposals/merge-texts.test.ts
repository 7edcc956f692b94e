import fc from 'fast-check';
import { expect, test } from 'vitest';
import { markerLine, mergeTexts } from './merge-texts';

const RULES = Array.from({ length: 12 }, (_, at) => `Rule ${at}.`);
const KINDS = ['reword', 'extend', 'add', 'remove'] as const;
type Change = { at: number; kind: (typeof KINDS)[number]; by: string };

const changeBy = (by: string) =>
  fc.record({ at: fc.nat(RULES.length - 1), kind: fc.constantFrom(...KINDS), by: fc.constant(by) });

function changed(...changes: Change[]): string[] {
  return RULES.flatMap((rule, line) => {
    const change = changes.find(({ at }) => at === line);
    if (!change) return [rule];
    const own = `${change.by} wrote this.`;
    return { reword: [own], extend: [`${rule} ${own}`], add: [rule, own], remove: [] }[change.kind];
  });
}

const saved = (lines: string[], ending = '\n', last = true) => lines.join(ending) + (last ? ending : '');

test('two changes are both kept in their places, or shown as a conflict, whatever the line endings', () => {
  const ending = fc.constantFrom('\n', '\r\n');
  const endings = fc.tuple(ending, ending, ending, fc.boolean(), fc.boolean());
  fc.assert(
    fc.property(changeBy('A colleague'), changeBy('The proposal'), endings, (theirs, ours, [o, a, b, was, is]) => {
      const { text, conflicts } = mergeTexts({
        base: saved(RULES, o, was),
        current: saved(changed(theirs), a, is),
        proposed: saved(changed(ours), b, was),
      });
      const apart = Math.abs(theirs.at - ours.at);
      if (apart === 0 && !(theirs.kind === 'remove' && ours.kind === 'remove')) expect(conflicts).toHaveLength(1);
      if (apart >= 2) expect(conflicts).toEqual([]);
      expect(markerLine(text)).toBe(conflicts[0]?.line ?? null);
      if (conflicts.length === 0) return void expect(text).toBe(saved(changed(theirs, ours), '\n', is));
      const keeping = (side: string) => text.replace(/<{7}.*\n([\s\S]*?)={7}\n([\s\S]*?)>{7}.*\n?/, side).trimEnd();
      expect([keeping('$1'), keeping('$2')]).toEqual([changed(theirs).join('\n'), changed(ours).join('\n')]);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('a side that changed nothing yields the other, even among blank and repeated lines', () => {
  const text = fc.array(fc.constantFrom('a', 'b', '\n', '\n', '- c\n')).map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, text, (base, next) => {
      for (const [current = '', proposed = ''] of [
        [base, next],
        [next, base],
        [next, next],
      ])
        expect(mergeTexts({ base, current, proposed })).toEqual({ text: next, conflicts: [] });
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('rewordings of neighbouring lines merge', () => {
  expect(mergeTexts({ base: 'a\nb\n', current: 'A\nb\n', proposed: 'a\nB\n' }).text).toBe('A\nB\n');
});
