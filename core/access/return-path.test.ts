import fc from 'fast-check';
import { expect, test } from 'vitest';
import { returnPath } from './return-path';

test.each([
  ['/captures?team=shop&q=a%20b', '/captures?team=shop&q=a%20b'],
  ['/costs?team=shop&_rsc=1a2b', '/costs?team=shop'],
  ['https://other.example/costs', '/'],
  ['//other.example', '/'],
  ['/\\other.example', '/'],
  ['/.//other.example', '/'],
  ['javascript:alert(1)', '/'],
  ['/sign-in/link?token=theirs', '/'],
  [undefined, '/'],
])('%s leads to %s', (wanted, path) => expect(returnPath(wanted)).toBe(path));

test('no text leads to another site', () => {
  const piece = fc.constantFrom(
    '/',
    '\\',
    '.',
    '..',
    '\t',
    '\n',
    '@',
    ':',
    '%2f',
    'http:',
    'blob:',
    'here.invalid',
    'x',
  );
  const stays = (pieces: string[]) =>
    new URL(returnPath(pieces.join('')), 'https://ours.example').host === 'ours.example';
  fc.assert(fc.property(fc.array(piece, { maxLength: 8 }), stays), { seed: 1, numRuns: 3000 });
});
