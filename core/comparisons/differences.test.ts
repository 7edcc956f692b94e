import { expect, it } from 'vitest';
import { benchmarkSchema } from '@/core/benchmarks/benchmark';
import { findDifferences } from './differences';

function setup({ pinned_files = {}, run = {}, ...file }: Record<string, unknown> = {}) {
  const asserts = [{ type: 'command', run: 'sh verify.sh', files: 'checks' }];
  const benchmark = benchmarkSchema.parse({ model: 'small', prompts: [{ id: 'a', text: 'Go', asserts }], ...file });
  return {
    model: 'small',
    agent: 'builtin',
    agent_version: null,
    trials: [],
    request: null,
    benchmark: { ...benchmark, pinned_files },
    ...(run as object),
  };
}

const between = (baseline, candidate) =>
  findDifferences(
    { baseline: setup(baseline), candidate: setup(candidate) } as never,
    [],
    [{ id: 'a', assertions: [] } as never],
  ).map(({ summary }) => summary);
const codex = (agent_version) => ({ run: { agent: 'codex', agent_version } });
const pinned = (from, path, hash) => ({ pinned_files: { [from]: [{ path, hash }] } });

it.each([
  [{}, codex('1.0'), ['Agent: builtin → codex 1.0']],
  [codex('1.0'), codex('1.1'), ['Version of codex: 1.0 → 1.1']],
  [{ run: { agent: null } }, codex('1.1'), []],
  [{ agent: { command: ['a', '1'] } }, { agent: { command: ['a', '2'] } }, ['The agent’s command differs']],
  [
    { files: 'shop', ...pinned('shop', 'a.csv', '1') },
    { files: 'shop', ...pinned('shop', 'a.csv', '2') },
    ['Input files changed: a.csv'],
  ],
  [{ files: 'shop', ...pinned('shop', 'a.csv', '1') }, { files: 'moved', ...pinned('moved', 'a.csv', '1') }, []],
  [pinned('checks', 'verify.sh', '1'), pinned('checks', 'verify.sh', '2'), ['Verifier files changed: verify.sh']],
  [{ setup: 'git init' }, { setup: 'true' }, ['The setup command differs in 1 prompt: a']],
  [{}, { shell: true }, ['Only one run has a shell in 1 prompt: a', 'tool_timeout_seconds: 60 → 600']],
  [{ setup: 'true' }, { setup: 'true', shell: true }, []],
])('between %j and %j names %j', (baseline, candidate, summaries) => {
  expect(between(baseline, candidate)).toEqual(summaries);
});
