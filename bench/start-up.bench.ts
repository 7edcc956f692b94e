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

export async function* run(): AsyncIterable<Row> {
  const home = tempFolder();
  const command = (): Promise<number> => seconds(() => runCli(['keys', 'list'], { home }));
  const medians = await interleave(3, {
    'serve, new data folder': () => timeToServe(tempFolder()),
    'serve, existing data folder': () => timeToServe(home),
    'A command that has to start Postgres': command,
    'A command that finds Postgres running': command,
  });
  for (const [work, time] of Object.entries(medians)) yield { work, ours: `${time.toFixed(2)} s` };
}
