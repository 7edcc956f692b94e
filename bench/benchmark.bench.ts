import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { dump } from 'js-yaml';
import { type MockProvider, startMockProvider } from '@/testing/mock-provider';
import { installPeer, peerEnvironment } from '@/testing/peers';
import { postgresPid } from '@/testing/processes';
import { type RunningServer, startServe } from '@/testing/start-serve';
import { tempFolder } from '@/testing/temp-folder';
import { median, type Row } from './frame/results';
import { measure } from './frame/usage';

const PEER = 'promptfoo@0.126.0';
const PEER_HOME = tempFolder();
const WORDS = ['shop', 'lists', 'products', 'in', 'stock'];
const ANSWER = 'The shop lists 240 products, and 198 are in stock.';

const WORKLOADS = [
  { work: 'Benchmark, 1,000 prompts × 5 assertions, concurrency 16', prompts: 1000, rounds: 3, times: 4 },
  { work: 'Benchmark, 1 prompt, whole command', prompts: 1, rounds: 7, times: 3 },
];

type Cost = { wall: number; cpu: number };

/** promptfoo needs Node 22. */
function peerNode(): string | undefined {
  return process.env.BENCH_NODE_22 ?? (Number.parseInt(process.versions.node, 10) >= 22 ? process.execPath : undefined);
}

function questions(count: number): string[] {
  return Array.from({ length: count }, (_, index) => `How many products does shop ${index + 1} list?`);
}

function ourCommand(server: RunningServer, count: number): () => Promise<void> {
  const asserts = (): object[] => WORDS.map((value) => ({ type: 'response_contains', value }));
  const prompts = questions(count).map((text) => ({ text, asserts: asserts() }));
  const file = join(tempFolder({ 'benchmark.yaml': dump({ model: 'gpt-5.4-mini', prompts }) }), 'benchmark.yaml');
  return async () => {
    const result = await server.cli(['run', file, '--concurrency', '16', '--json']);
    // The count comes from the stored trials, so the captures can be queried by now.
    if (result.json().assertions_passed !== count * WORDS.length) throw new Error(`The run failed: ${result.stderr}`);
  };
}

function peerCommand(node: string, provider: MockProvider, count: number): () => Promise<unknown> {
  const root = join(installPeer(PEER), 'promptfoo');
  const program = join(root, JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).bin.promptfoo);
  const assert = (): object[] => WORDS.map((value) => ({ type: 'icontains', value }));
  const config = {
    prompts: ['{{question}}'],
    providers: [{ id: 'openai:chat:gpt-5.4-mini', config: { apiBaseUrl: provider.url } }],
    tests: questions(count).map((question) => ({ vars: { question }, assert: assert() })),
  };
  const cwd = tempFolder({ 'config.yaml': dump(config) });
  const env = peerEnvironment({
    HOME: PEER_HOME,
    OPENAI_API_KEY: 'dummy',
    PROMPTFOO_DISABLE_TELEMETRY: '1',
    PROMPTFOO_DISABLE_UPDATE: '1',
    PROMPTFOO_DISABLE_REMOTE_GENERATION: 'true',
    PROMPTFOO_DISABLE_SHARING: '1',
  });
  const args = [program, 'eval', '-c', 'config.yaml', '-j', '16', '--no-cache', '--no-table', '--no-progress-bar'];
  // It exits with an error unless every assertion passed.
  return () => promisify(execFile)(node, args, { cwd, env });
}

function typical(costs: Cost[]): Cost {
  return { wall: median(costs.map(({ wall }) => wall)), cpu: median(costs.map(({ cpu }) => cpu)) };
}

const shown = ({ wall, cpu }: Cost): string => `${wall.toFixed(2)} s, ${cpu.toFixed(2)} CPU s`;

export async function* run(): AsyncIterable<Row> {
  const provider = await startMockProvider(() => ANSWER);
  const server = await startServe({ env: { OPENAI_BASE_URL: provider.url, OPENAI_API_KEY: 'dummy' } });
  const node = peerNode();
  try {
    // The peer makes its database on its first run.
    if (node) await peerCommand(node, provider, 1)();
    for (const { work, prompts, rounds, times } of WORKLOADS) {
      const commands = [ourCommand(server, prompts), ...(node ? [peerCommand(node, provider, prompts)] : [])];
      const costs = commands.map((): Cost[] => []);
      for (let round = 0; round < rounds; round++) {
        for (const [index, command] of commands.entries()) {
          costs[index]?.push(await measure([process.pid, postgresPid(server.home)], command));
        }
      }
      const [ours, peer] = costs.map(typical) as [Cost, Cost | undefined];
      const row = { work, ours: shown(ours), target: `${times}× faster` };
      if (!peer) yield { ...row, peer: 'not run: set BENCH_NODE_22' };
      else
        yield {
          ...row,
          peer: `promptfoo: ${shown(peer)}`,
          ratio: `${(peer.wall / ours.wall).toFixed(1)}×`,
          met: peer.wall >= times * ours.wall,
        };
    }
  } finally {
    await Promise.all([server.stop(), provider.close()]);
  }
}
