// Rewrites the one initial migration from db/schema. Once a release is out, add migrations with drizzle-kit instead.
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';

const DRAFT = 'node_modules/.cache/skillgauge-migration';
const SQL_FILE = '0000_initial.sql';

rmSync(DRAFT, { recursive: true, force: true });
const options = ['--dialect=postgresql', '--schema=./db/schema/*.ts', `--out=${DRAFT}`, '--name=initial'];
const log = execFileSync(process.execPath, ['node_modules/drizzle-kit/bin.cjs', 'generate', ...options]);
// drizzle-kit exits with 0 even when the schema does not load.
if (!existsSync(`${DRAFT}/${SQL_FILE}`)) throw new Error(`No migration was generated.\n${log}`);
appendFileSync(`${DRAFT}/${SQL_FILE}`, `--> statement-breakpoint\n${readFileSync('db/schema/tuning.sql', 'utf8')}`);

const current = existsSync(`drizzle/${SQL_FILE}`) ? readFileSync(`drizzle/${SQL_FILE}`, 'utf8') : '';
if (current === readFileSync(`${DRAFT}/${SQL_FILE}`, 'utf8')) {
  console.log('The migration is up to date.');
} else {
  mkdirSync('drizzle/meta', { recursive: true });
  for (const file of [SQL_FILE, 'meta/0000_snapshot.json', 'meta/_journal.json']) {
    renameSync(`${DRAFT}/${file}`, `drizzle/${file}`);
  }
  console.log(`Wrote drizzle/${SQL_FILE}. Data folders made with the old one must be deleted.`);
}
