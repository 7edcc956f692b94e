import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import { LOADS } from '@/core/connectors/connector';
import { MODELS, PROVIDER } from '@/demo/story/settings';
import { runBenchmark } from '@/services/running/run-benchmark';
import type { Chapter } from './play-story';

const PRODUCTS = ['tents', 'boots', 'stoves'];

/** A benchmark over a long list, run with its connector loaded in each of the three ways. */
export function compareWaysToLoad(workspace: string, signal: AbortSignal): Chapter {
  const shelves = Array.from({ length: 300 }, (_, n) => ({
    shelf: `S-${100 + n}`,
    product: PRODUCTS[n % PRODUCTS.length],
    count: (n * 7) % 23,
  }));
  const totalOf = (wanted: string): number =>
    sum(shelves.map(({ product, count }) => (product === wanted ? count : 0)));
  const benchmark = {
    project: 'warehouse-stock',
    model: `${PROVIDER}/${MODELS.medium}`,
    connectors: [{ warehouse: { url: 'https://warehouse.example/mcp' } }],
    baselines: LOADS,
    concurrency: 1,
    prompts: PRODUCTS.map((product) => ({
      text: `How many ${product} does the warehouse hold?`,
      asserts: [
        { type: 'tool_called', tool: 'list_shelves' },
        { type: 'response_contains', value: String(totalOf(product)) },
      ],
    })),
    mocks: [{ connector: 'warehouse', tool: 'list_shelves', description: 'Lists every shelf', result: shelves }],
  };
  async function play(): Promise<void> {
    const folder = join(workspace, 'warehouse');
    const file = join(folder, 'benchmark.yaml');
    await mkdir(folder, { recursive: true });
    await writeFile(file, stringify(benchmark));
    await runBenchmark(LOCAL_ACTOR, { file, name: 'warehouse-stock' }, { signal });
  }
  return { title: 'Comparing three ways to load a connector', play };
}
