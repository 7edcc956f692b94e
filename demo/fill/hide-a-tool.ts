import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { MODELS, PROVIDER } from '@/demo/story/settings';
import { runBenchmark } from '@/services/runs/run-benchmark';
import type { Chapter } from './play-story';

/** The workspace has no packages, so its server speaks the protocol by hand. */
const SERVER = `import { createInterface } from 'node:readline';

const tool = { name: 'book_courier', description: 'Books a courier to collect a parcel.', inputSchema: { type: 'object' } };
const answers = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'couriers', version: '1' } }),
  'tools/list': () => ({ tools: [tool] }),
  'tools/call': () => ({ content: [{ type: 'text', text: 'Booked for tomorrow morning.' }] }),
};
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: answers[method]?.(params) ?? {} }));
}
`;

/** A benchmark whose tool sits behind a search that the simulated model does not think to make. */
export function hideATool(workspace: string, signal: AbortSignal): Chapter {
  const benchmark = {
    project: 'courier-booking',
    model: `${PROVIDER}/${MODELS.medium}`,
    connectors: [{ couriers: { command: process.execPath, args: ['server.mjs'], load: 'deferred' } }],
    prompts: ['Have the damaged tent picked up tomorrow.', 'Get the wrong boots fetched from the customer.'].map(
      (text) => ({ text, asserts: [{ type: 'tool_called', tool: 'book_courier' }] }),
    ),
  };
  async function play(): Promise<void> {
    const folder = join(workspace, 'couriers');
    const file = join(folder, 'benchmark.yaml');
    await mkdir(folder, { recursive: true });
    await Promise.all([writeFile(join(folder, 'server.mjs'), SERVER), writeFile(file, stringify(benchmark))]);
    await runBenchmark(LOCAL_ACTOR, { file, name: 'courier-booking-deferred' }, { signal });
  }
  return { title: 'Benchmarking a deferred connector', play };
}
