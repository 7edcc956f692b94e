import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** One throwaway folder a run. The first test that needs Postgres starts it there, and deleting the folder ends it. */
export default function setup(): () => void {
  const folder = mkdtempSync(join(tmpdir(), 'skillgauge-test-'));
  process.env.SKILLGAUGE_TEST_FOLDER = folder;
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
}
