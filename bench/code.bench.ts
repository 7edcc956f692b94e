import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '@/adapters/package-files';
import { openTools } from '@/adapters/tools/open-tools';
import { parseBenchmark } from '@/core/benchmarks/parse-benchmark';
import { tempFolder } from '@/testing/temp-folder';
import { median, type Row } from './frame/results';

const CALLS = 500;

export async function* run(): AsyncIterable<Row> {
  const folder = tempFolder();
  writeFileSync(join(folder, 'orders.csv'), '100001,customer-100,late\n'.repeat(40_000));
  const server = packagePath('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
  const file = {
    model: 'gpt-5.4-mini',
    connectors: { files: { command: process.execPath, args: [server, '.'], load: 'code' } },
    mocks: [{ tool: 'get_file_info', result: 'A file' }],
    prompts: [{ text: 'Go' }],
  };
  const benchmark = await parseBenchmark(JSON.stringify(file), 'benchmark.yaml');
  const toolbox = await openTools({ benchmark, skills: [], connectors: {}, env: {}, folder, workspace: folder });

  async function milliseconds(code: string, times: number, fails: boolean = false): Promise<number> {
    const taken: number[] = [];
    for (let time = 0; time < times; time++) {
      const started = performance.now();
      const { error } = await toolbox.forTrial().call('run_code', { code });
      if ((error !== null) !== fails) throw new Error(error ?? 'The code was not stopped.');
      taken.push(performance.now() - started);
    }
    return median(taken);
  }
  const row = (work: string, ms: number): Row => ({
    work: `run_code: ${work}`,
    ours: `${ms.toFixed(ms < 10 ? 1 : 0)} ms`,
  });

  try {
    yield row('the first in a process', await milliseconds('return 1', 1));
    const start = await milliseconds('return 1', 15);
    yield row('each later one', start);
    const loop = `for (let n = 0; n < ${CALLS}; n++) await tools.files.get_file_info({ n })`;
    yield row('an inner call to a mock', ((await milliseconds(loop, 3)) - start) / CALLS);
    const count = `const { content } = await tools.files.read_text_file({ path: 'orders.csv' });
      return content.split('\\n').filter((line) => line.endsWith('late')).length;`;
    yield row('reading and filtering 1 MB from a real server', await milliseconds(count, 3));
    yield row('stopping an endless loop', await milliseconds('for (;;) {}', 1, true));
  } finally {
    await toolbox.close();
  }
}
