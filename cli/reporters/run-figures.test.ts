import { expect, it } from 'vitest';
import { runListing } from '@/testing/run-listings';
import { siblingTables } from './run-figures';

const codex = { agent: 'codex', agent_version: '1.2.3' };
const main = runListing('main');
const sibling = (variant, rest = {}) => runListing(variant, { variant, ...rest });

it('gives each agent one row, with and without skills, and lists the other runs apart', () => {
  const [agents, others] = siblingTables(main, [
    sibling('codex', { ...codex, score: 75 }),
    sibling('guide v1'),
    sibling('no skills', { score: 50, prompts_passed: 1, prompts_failed: 1 }),
    sibling('codex, no skills', { ...codex, status: 'incomplete' }),
  ]);
  expect(agents?.rows.map((row) => row.slice(0, 4))).toEqual([
    ['builtin on small', '100.0 (2/2)', '50.0 (1/2)', '+50.0'],
    ['codex 1.2.3 on small', '75.0 (2/2)', 'incomplete', '–'],
  ]);
  expect(others?.rows.map(([name]) => name)).toEqual(['small', 'guide v1']);
});

it('has no table of agents for one agent on several models', () => {
  const tables = siblingTables({ ...main, ...codex }, [sibling('large', { ...codex, model: 'large' })]);
  expect(tables.map(({ rows }) => rows.map(([name]) => name))).toEqual([['codex 1.2.3 on small', 'large']]);
});
