import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { useTestDatabase } from '@/testing/database';
import { runCli } from '@/testing/run-cli';
import { tempFolder } from '@/testing/temp-folder';

const database = useTestDatabase();

describe.runIf(process.platform === 'linux')('with a folder on the PATH that cannot be read', () => {
  function run(connector: string, ...args: string[]) {
    const cwd = tempFolder();
    mkdirSync(join(cwd, 'locked'), { mode: 0 });
    writeFileSync(join(cwd, 'not-executable'), '');
    const benchmark = { model: 'gpt-5.4-mini', connectors: [{ a: { command: connector } }], prompts: [{ text: 'Hi' }] };
    writeFileSync(join(cwd, 'benchmark.yaml'), JSON.stringify(benchmark));
    const provider = { OPENAI_API_KEY: 'dummy', OPENAI_BASE_URL: 'http://127.0.0.1:9/v1' };
    const env = { ...provider, DATABASE_URL: database.url, PATH: `${join(cwd, 'locked')}:${cwd}` };
    // Root reads every folder, except as another user of a user namespace.
    const wrapper = process.getuid?.() === 0 ? ['/usr/bin/unshare', '--map-user=1000', '--map-group=1000'] : [];
    return runCli(['run', 'benchmark.yaml', ...args], { cwd, env, wrapper });
  }

  it("says that a connector's command is missing, or that it may not be run", async () => {
    const [missing, locked] = await Promise.all([run('no-such-server'), run('not-executable')]);
    expect(missing.stderr).toContain('The command "no-such-server" was not found.');
    expect(locked.stderr).toContain('The command "not-executable" may not be run.');
  });

  it('says that git is missing', async () => {
    expect((await run('no-such-server', '--against', 'main')).stderr).toContain('git, which is not installed');
  });
});
