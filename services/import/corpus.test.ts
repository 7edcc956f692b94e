import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { listCaptures } from '@/services/captures/list-captures';
import { getCosts } from '@/services/costs/get-costs';
import { corpusPath, describeCorpus } from '@/testing/corpus';
import { useTestDatabase } from '@/testing/database';
import { importPaths, totals } from '@/testing/imports';
import { teamActor } from '@/testing/stored-captures';

useTestDatabase();

async function imported(...path) {
  const actor = teamActor();
  const report = await importPaths(actor, [corpusPath(...path)]);
  expect(report.rejected).toEqual([]);
  return { actor, report };
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

describeCorpus('recorded agent logs', () => {
  const { files } = JSON.parse(readFileSync(corpusPath('transcripts', 'expected.json'), 'utf8'));

  it.each(Object.keys(files))("%s has ccusage's totals and cost, and all its tool calls", async (name) => {
    const { models, totals: expected, costUsd, facts } = files[name];
    const { actor, report } = await imported('transcripts', name);
    const { rows, total } = await getCosts(actor, { group_by: 'model' });
    const asCcusage = (row) => ({
      input: row.input_tokens - row.cache_read_tokens - row.cache_write_tokens,
      cacheRead: row.cache_read_tokens,
      cacheWrite: row.cache_write_tokens,
      output: row.output_tokens - (name.startsWith('gemini') ? row.reasoning_tokens : 0),
    });
    expect(Object.fromEntries(rows.map((row) => [row.model, asCcusage(row)]))).toEqual(models);
    expect(total.input_tokens + total.output_tokens).toBe(expected.total);
    expect(total).toMatchObject({ captures: report.imported, unpriced: 0 });
    // Several versions of Claude Code log only the output count with which a stream began.
    if (/^codex|recent-skill|two-models/.test(name)) expect(total.estimated).toBe(0);
    if (name.includes('mcp-context7')) expect(total.estimated).toBe(32);
    expect(total.cost_usd).toBeCloseTo(costUsd, 5);
    const { items } = await listCaptures(actor, { limit: 500 });
    // The count to compare with leaves out the calls of sub-agents in progress lines.
    expect(sum(items.map((item) => item.tool_call_count))).toBeGreaterThanOrEqual(sum(Object.values(facts.toolCalls)));
  });
});

describeCorpus('recorded traces', () => {
  it.each([
    ['genai-kagent-tempo.json', 2, 4648, 129],
    ['openinference-langchain-rag.json', 1, 629, 19],
    ['openinference-openai-research.json', 6, 17952, 7122],
  ])('%s has %d calls', async (name, captures, input_tokens, output_tokens) => {
    const { actor } = await imported('otlp', name);
    expect(await totals(actor)).toMatchObject({ captures, input_tokens, output_tokens, unpriced: 0 });
  });
});

describeCorpus('recorded provider traffic', () => {
  it('imports as it is', async () => {
    expect((await imported('wire')).report).toMatchObject({ imported: 280, duplicates: 0 });
  });
});
