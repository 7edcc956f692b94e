import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { runCli } from '@/testing/run-cli';
import { startServe } from '@/testing/start-serve';
import { tempFolder } from '@/testing/temp-folder';
import { interleave, type Row, seconds } from './frame/results';

async function timeToServe(home: string): Promise<number> {
  const start = performance.now();
  const server = await startServe({ home });
  const taken = (performance.now() - start) / 1000;
  await server.stop();
  return taken;
}

/** From a new data folder until the corpus's logs are stored. */
async function timeToFirstImport(logs: string): Promise<number> {
  const HOME = tempFolder();
  cpSync(logs, join(HOME, '.claude', 'projects', 'corpus'), { recursive: true });
  const start = performance.now();
  const server = await startServe({ command: 'start', env: { HOME } });
  await server.waitFor(/Imported [1-9]/);
  const taken = (performance.now() - start) / 1000;
  await server.stop();
  return taken;
}

export async function* run(): AsyncIterable<Row> {
  const home = tempFolder();
  const command = (): Promise<number> => seconds(() => runCli(['keys', 'list'], { home }));
  const logs = process.env.CORPUS_DIR && join(process.env.CORPUS_DIR, 'sessions', 'claude-code');
  const medians = await interleave<string>(3, {
    'serve, new data folder': () => timeToServe(tempFolder()),
    'serve, existing data folder': () => timeToServe(home),
    ...(logs && { 'start, new data folder, until real logs are stored': () => timeToFirstImport(logs) }),
    'A command that has to start Postgres': command,
    'A command that finds Postgres running': command,
  });
  for (const [work, time] of Object.entries(medians)) yield { work, ours: `${time.toFixed(2)} s` };
}
