// `npm run bench [names]` runs bench/<name>.bench.ts against the build and prints one table.
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { pathToFileURL } from 'node:url';
import { packagePath } from '@/adapters/package-files';
import { messageOf } from '@/core/errors';
import setUpRunFolder from '@/testing/global-setup';
import { type Benchmark, type Row, resultTable } from './results';

const known = readdirSync(packagePath('bench')).flatMap((file) => file.match(/^(.+)\.bench\.ts$/)?.[1] ?? []);
const names = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = names.filter((name) => !known.includes(name));
if (unknown.length > 0) {
  console.error(`No benchmark is named ${unknown.join(' or ')}. There are: ${known.join(', ')}.`);
  process.exit(2);
}

process.env.SKILLGAUGE_TEST_BUILT = '1';
process.on('exit', setUpRunFolder()).on('SIGINT', () => process.exit(2));

const rows: Row[] = [];
for (const name of names) {
  try {
    const { run }: { run: Benchmark } = await import(pathToFileURL(packagePath('bench', `${name}.bench.ts`)).href);
    for await (const row of run()) {
      console.error(`${name}: ${row.work}: ${row.ours}`);
      rows.push(row);
    }
  } catch (error) {
    console.error(error);
    rows.push({ work: name, ours: `could not run: ${messageOf(error).slice(0, 60)}`, met: false });
  }
}

const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
console.log(`\n${availableParallelism()} cores (${cpus()[0]?.model}), ${memory}, Node ${process.versions.node}\n`);
console.log(resultTable(rows));
process.exit(rows.some((row) => row.met === false) ? 1 : 0);
