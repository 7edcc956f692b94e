import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editsBetween } from './edits-between';

test('an edit is the changed line alone where that line is unique', () => {
  expect(editsBetween('one\ntwo\nthree\n', 'one\n2\nthree\n')).toEqual([{ find: 'two', replace: '2' }]);
  expect(editsBetween('same\n', 'same\n')).toEqual([]);
});

test('each anchor matches once, and the edits give the new text', () => {
  const lines = fc.array(fc.constantFrom('- a', '- b', '- a b', '# c'), { minLength: 1, maxLength: 8 });
  const property = fc.property(lines, lines, fc.constantFrom('\n', '\r\n'), (from, to, newline) => {
    const [before, after] = [from.join(newline) + newline, to.join(newline) + newline];
    const edits = editsBetween(before, after);
    for (const { find } of edits) expect(before.split(find)).toHaveLength(2);
    const edited = edits
      .toSorted((a, b) => before.indexOf(b.find) - before.indexOf(a.find))
      .reduce((text, { find, replace }) => {
        const at = before.indexOf(find);
        return text.slice(0, at) + replace + text.slice(at + find.length);
      }, before);
    expect(edited).toBe(after);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
