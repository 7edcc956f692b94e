// Adds a migration for what changed in db/schema. With --custom it adds an empty one, for SQL that moves data.
import { spawnSync } from 'node:child_process';
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({ options: { custom: { type: 'boolean' } }, allowPositionals: true });
const [name = ''] = positionals;
if (positionals.length !== 1 || !/^[a-z][a-z0-9_-]*$/.test(name)) {
  console.error('Name the migration in lower case: npm run db:generate -- NAME [--custom]');
  process.exit(2);
}

const options = ['--dialect=postgresql', '--schema=./db/schema/*.ts', '--out=drizzle', `--name=${name}`];
if (values.custom) options.push('--custom');
// It keeps the terminal, where it asks whether a column was renamed. It exits with 0 even when the schema does not load.
const { status, stderr } = spawnSync(process.execPath, ['node_modules/drizzle-kit/bin.cjs', 'generate', ...options], {
  stdio: ['inherit', 'inherit', 'pipe'],
});
process.stderr.write(stderr);
process.exitCode = status === 0 && stderr.length === 0 ? 0 : 1;
