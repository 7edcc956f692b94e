import { expect, it } from 'vitest';
import { viewOfChanges } from '@/core/records/file-changes';
import { describeFile, pairFiles } from './changed-files';

const side = (files, omitted = 0) =>
  viewOfChanges({
    files: Object.entries<object>(files).map(([path, file]) => ({ path, change: 'added', size: 2, ...file })),
    omitted,
  });
const outcomes = (baseline, candidate) =>
  Object.fromEntries(pairFiles({ baseline, candidate }).map(({ path, outcome }) => [path, outcome]));

it('calls two files the same only if their content is known to be', () => {
  const both = { text: { after: 'a' }, bytes: { base64: 'AAE=' }, gone: { change: 'deleted' }, large: {} };
  const baseline = side({
    ...both,
    old: {},
    edited: { after: 'a' },
    image: { base64: 'AAE=' },
    grown: {},
    mode: { after: '' },
  });
  const candidate = side({
    ...both,
    new: {},
    edited: { after: 'b' },
    image: { base64: 'AAI=' },
    grown: { size: 3 },
    mode: { after: '', executable: true },
  });
  expect(outcomes(baseline, candidate)).toEqual({
    ...{ text: 'same', bytes: 'same', gone: 'same', large: 'unknown', old: 'baseline', new: 'candidate' },
    ...{ edited: 'different', image: 'different', grown: 'different', mode: 'different' },
  });
});

it('does not take a file that may be unlisted for one that was not written', () => {
  expect(outcomes(side({}, 5), side({ a: { after: '' } }))).toEqual({ a: 'unknown' });
  expect(outcomes(side({ a: { after: '' } }), null)).toEqual({ a: 'unknown' });
});

it('says which limit a file was over', () => {
  const { files } = side({ large: { size: 5_000_000 }, late: {}, rewritten: { change: 'changed', after: 'a' } });
  expect(files.map(describeFile)).toEqual([
    expect.stringMatching(/over the limit of .* for a file/),
    expect.stringMatching(/files were over .* in all/),
    expect.stringContaining('earlier content was not kept'),
  ]);
});
