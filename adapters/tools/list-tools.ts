import { loadSettings } from '@/adapters/files/workspace';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { isStoodInFor } from '@/core/benchmarks/plan-tools';
import { resolveConnector } from '@/core/connectors/resolve-connector';
import { HTTP_REQUEST, READ_SKILL } from '@/core/records/tool-names';
import type { ToolSpec } from '@/core/tools/tool-source';
import { openTools } from './open-tools';

export interface ToolListing {
  tools: ToolSpec[];
  /** The connectors that were not started, each with the variables that it lacks. */
  skipped: { name: string; missing: string[] }[];
}

/** A benchmark's MCP and mocked tools. It needs no variable: a connector that lacks one is skipped. */
export async function listTools(benchmark: Benchmark, folder: string, start: boolean): Promise<ToolListing> {
  const { connectors: workspace } = loadSettings();
  const skipped: ToolListing['skipped'] = [];
  const mocks = [...benchmark.mocks, ...benchmark.prompts.flatMap((prompt) => prompt.mocks)];
  const connectors = benchmark.connectors.filter(({ name, connector }) => {
    const definition = connector ?? workspace[name];
    if (!definition || isStoodInFor(name, mocks)) return true;
    const { missing } = resolveConnector(definition, process.env);
    if (start && missing.length === 0) return true;
    skipped.push({ name, missing });
    return false;
  });
  const toolbox = await openTools({
    benchmark: { ...benchmark, skills: [], connectors, connector_load: 'eager' },
    skills: [],
    connectors: workspace,
    env: process.env,
    folder,
  });
  const { tools } = toolbox.forTrial({ mocks });
  await toolbox.close();
  return { tools: tools.filter(({ name }) => name !== HTTP_REQUEST && name !== READ_SKILL), skipped };
}
