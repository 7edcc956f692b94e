import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { tokenCounter } from '@/core/count-tokens';
import { exportCaptures } from '@/services/captures/export-captures';
import { toolsFor } from '@/testing/benchmark-tools';
import { useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { listedServer } from '@/testing/connectors';
import { corpusPath, describeCorpus } from '@/testing/corpus';
import { useTestDatabase } from '@/testing/database';
import type { Asked } from '@/testing/mock-provider';
import type { Said } from '@/testing/scripted-reply';
import { listRuns } from './list-runs';

useTestDatabase();
const ws = useBenchmarkWorkspace();

const offered = ({ body }: Asked): string[] =>
  body.tools.map((tool: { function: { name: string } }) => tool.function.name);

/** Prompts that each need one tool, and a model that searches with the prompt's own words if it lacks that tool. */
function needing(needs: Record<string, string>): object[] {
  ws.provider.script = (asked): Said => {
    const tool = needs[asked.prompt] ?? '';
    if (asked.results.at(-1)?.startsWith('called')) return 'Done.';
    if (offered(asked).includes(tool)) return { calls: [[tool, {}]] };
    const maySearch = asked.results.length === 0 && asked.system.includes('search_tools');
    return maySearch ? { calls: [['search_tools', { query: asked.prompt }]] } : 'I cannot.';
  };
  return Object.entries(needs).map(([text, tool]) => ({
    text,
    asserts: [
      { type: 'tool_called', tool },
      { type: 'tool_order', tools: [tool], exact: true },
    ],
  }));
}

test('one run compares deferred, eager and no connectors', async () => {
  const prompts = needing({ 'Pay my order back': 'refund_order' });
  const desk = { ...listedServer(), load: 'deferred', description: 'The help desk' };
  ws.write({ connectors: { desk }, prompts, baselines: ['eager', 'deferred', 'no_connectors'] });
  const run = await ws.run();

  const runs = await listRuns(ws.actor, {});
  expect(new Map(runs.items.map(({ variant, passed }) => [variant, passed]))).toEqual(
    new Map([
      [null, true],
      ['eager connectors', true],
      ['no connectors', false],
    ]),
  );
  const [first] = ws.provider.asked as [Asked];
  expect(first.system).toBe('Connected MCP servers whose tools you load with search_tools: desk (The help desk).');
  expect(offered(first).sort()).toEqual(['http_request', 'search_tools']);
  expect(ws.provider.asked.map(({ system }) => system)).toContain('Connected MCP servers: desk (The help desk).');
  const trials = [];
  for await (const record of exportCaptures(ws.actor, { run: run.id })) trials.push(record);
  expect(trials[0]?.deferred_tools).toContainEqual({ server: 'desk', name: 'refund_order', found: true });
  expect(trials[0]?.deferred_tools).toContainEqual({ server: 'desk', name: 'opening_hours', found: false });
});

test('a deferred tool can be called only in the trial that found it', async () => {
  const toolbox = await toolsFor({ connectors: { desk: listedServer() }, connector_load: 'deferred' });
  const tools = toolbox.forTrial();
  const search = async (query: string) => (await tools.call('search_tools', { query })).result;
  expect(await search('zebra')).toContain('No tool matches');
  expect(await search('desk')).toContain('list_tickets, get_ticket');
  expect((await tools.call('get_ticket', {})).error).toContain('not loaded');
  await search('get_ticket, refund_order');
  expect(tools.tools.map(({ name }) => name).slice(2)).toEqual(['get_ticket', 'refund_order']);
  expect((await tools.call('get_ticket', {})).result).toBe('called get_ticket');
  expect((await toolbox.forTrial().call('get_ticket', {})).error).toContain('not loaded');
});

describeCorpus('with 240 real tools attached', () => {
  test('deferring cuts input tokens by 85% or more, and the same assertions pass', async () => {
    const files = readdirSync(corpusPath('mcp')).filter((file) => file.endsWith('.json'));
    const connectors = Object.fromEntries(
      files.map((file) => [file.slice(0, -5), listedServer(corpusPath('mcp', file))]),
    );
    const prompts = needing({
      'Merge pull request 12': 'merge_pull_request',
      'Rename the file notes.txt': 'move_file',
      'Take a screenshot of the page in the browser': 'browser_take_screenshot',
      'Update the Markdown content of a Notion page': 'API-update-page-markdown',
      'What is in the knowledge graph?': 'read_graph',
      'What is the sum of 2 and 3?': 'get-sum',
    });
    const count = await tokenCounter();
    const runWith = async (connector_load: string) => {
      ws.write({ connectors, prompts, connector_load });
      const { assertions_passed } = await ws.run();
      const asked = ws.provider.asked.splice(0);
      const tokens = asked.reduce((total, { body }) => total + count(JSON.stringify(body)), 0);
      return { assertions_passed, tokens, tools: asked[0]?.body.tools.length };
    };
    const [eager, deferred] = [await runWith('eager'), await runWith('deferred')];
    expect(eager).toMatchObject({ assertions_passed: 12, tools: 241 });
    expect(deferred).toMatchObject({ assertions_passed: 12, tools: 2 });
    expect(1 - deferred.tokens / eager.tokens).toBeGreaterThanOrEqual(0.85);
  }, 120_000);
});
