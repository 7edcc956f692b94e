// Runs before every test file, so that no test can meet the developer's keys, servers or data folder.
import { tempFolder } from './temp-folder';

const KEPT = /^(PATH|TMPDIR|TEMP|TMP|SYSTEMROOT|CI|NODE_ENV|NO_COLOR|CORPUS_DIR|VITEST.*|TEST_.*|SKILLGAUGE_TEST_.*)$/i;

for (const name of Object.keys(process.env)) {
  if (!KEPT.test(name)) delete process.env[name];
}
process.env.HOME = tempFolder();
process.env.SKILLGAUGE_HOME = tempFolder();
