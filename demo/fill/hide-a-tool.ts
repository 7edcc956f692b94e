import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { MODELS, PROVIDER } from '@/demo/story/settings';
import { runBenchmark } from '@/services/running/run-benchmark';
import type { Chapter } from './play-story';

/** A benchmark whose tool sits behind a search that the simulated model does not think to make. */
export function hideATool(workspace: string, signal: AbortSignal): Chapter {
  const benchmark = {
    project: 'courier-booking',
    model: `${PROVIDER}/${MODELS.medium}`,
    connectors: [{ couriers: { url: 'https://couriers.example/mcp', load: 'deferred' } }],
    mocks: [{ connector: 'couriers', tool: 'book_courier', description: 'Books a collection', result: 'Booked' }],
    prompts: ['Have the damaged tent picked up tomorrow.', 'Get the wrong boots fetched from the customer.'].map(
      (text) => ({ text, asserts: [{ type: 'tool_called', tool: 'book_courier' }] }),
    ),
  };
  async function play(): Promise<void> {
    const folder = join(workspace, 'couriers');
    const file = join(folder, 'benchmark.yaml');
    await mkdir(folder, { recursive: true });
    await writeFile(file, stringify(benchmark));
    await runBenchmark(LOCAL_ACTOR, { file, name: 'courier-booking-deferred' }, { signal });
  }
  return { title: 'Benchmarking a deferred connector', play };
}
